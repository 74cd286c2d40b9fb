const id=6839,ids=[6839],modules={56839:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.r(__webpack_exports__),__webpack_require__.d(__webpack_exports__,{runBacktest:()=>runBacktest});var _core_errors_js__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(
74296),_settings_values_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(535),_context_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(85217),_flags_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(95377),_help_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(
87911),_options_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(60776);const OPTIONS={last:{value:"N",help:"How many merged changes to review. Default: 20."},"dry-run":{help:"Print an estimate, without calling a model."},"write-cases":{
value:"FILE",help:"Add the changes to a case file for eval, to be labelled."},fresh:{help:"Review every change again instead of resuming."},format:_options_js__WEBPACK_IMPORTED_MODULE_4__.ig,help:{help:"Print this help."}},HELP=`Reviews a b\
ranch's last merged changes, each as it stood then, and shows what each gate would have
blocked. It posts nothing.

Usage:
  review-loop backtest --last N [--base BRANCH] [flags]

Examples:
  review-loop backtest --last 30 --dry-run
  review-loop backtest --last 30 --max-cost 50 --format html > backtest.html

Flags:
${(0,_help_js__WEBPACK_IMPORTED_MODULE_3__.zl)(OPTIONS).join(`
`)}

The settings in review-loop --help apply too. --max-cost covers the whole command, and --timeout
each review. Reviews are kept in --output-dir, so run the same command again to go on.

Exit codes:
  0 every change was reviewed, whatever was found, 2 bad usage or settings, 3 some change was not
`,ALIEN=["post","upload-sarif","submit-decision","fix","reproduce","head"];async function runBacktest(argv,surroundings){const{env,terminal}=surroundings,{operands,typed,given}=(0,_flags_js__WEBPACK_IMPORTED_MODULE_2__.wq)("backtest",argv,env,
OPTIONS,name=>!ALIEN.includes(name));if(typed("help")==="true")return(0,_help_js__WEBPACK_IMPORTED_MODULE_3__.FR)(HELP,terminal);if(operands.length>0)throw new _core_errors_js__WEBPACK_IMPORTED_MODULE_5__.yo("backtest takes only flags: revi\
ew-loop backtest --last 30 --base main");const invocation={last:(0,_flags_js__WEBPACK_IMPORTED_MODULE_2__.og)("last",(0,_settings_values_js__WEBPACK_IMPORTED_MODULE_0__.nd)(1,1e3),typed("last")??"20"),format:(0,_flags_js__WEBPACK_IMPORTED_MODULE_2__.
Oe)(typed("format")),dryRun:typed("dry-run")==="true",fresh:typed("fresh")==="true",caseFile:typed("write-cases")},{testHistory}=await Promise.all([__webpack_require__.e(3095),__webpack_require__.e(4225),__webpack_require__.e(7799),__webpack_require__.
e(6384),__webpack_require__.e(8642),__webpack_require__.e(4245),__webpack_require__.e(5498),__webpack_require__.e(7717),__webpack_require__.e(3681),__webpack_require__.e(2833),__webpack_require__.e(5678),__webpack_require__.e(6241),__webpack_require__.
e(728)]).then(__webpack_require__.bind(__webpack_require__,50728));return testHistory(invocation,(0,_context_js__WEBPACK_IMPORTED_MODULE_1__.S)(given,surroundings))}})};export{id,ids,modules};
