const id=7122,ids=[7122],modules={37122:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.r(__webpack_exports__),__webpack_require__.d(__webpack_exports__,{runEval:()=>runEval});var _core_errors_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(
74296),_settings_values_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(535),_context_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(85217),_flags_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(95377),_help_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(
87911);const OPTIONS={clones:{value:"FOLDER",help:"Where the cases' repositories are. Default: the current folder."},"context-only":{help:"Measure only whether the files in needs_context_from reach the lanes. Needs no model."},only:{value:"\
ID",repeats:!0,help:"Run only these cases."},"judge-model":{value:"TEXT",help:"The model that matches findings to labels. Default: verify-model."},fresh:{help:"Review every case again instead of resuming."},format:{value:"FORMAT",help:"What\
 goes to stdout: text or json. Progress goes to stderr."},help:{help:"Print this help."}},HELP=`Scores the reviewer on labelled changes. It posts nothing and writes into no clone.

Usage:
  review-loop eval CASES.jsonl [flags]

Examples:
  review-loop eval cases.jsonl --clones ~/src --max-cost 50
  review-loop eval cases.jsonl --clones ~/src --context-only

Flags:
${(0,_help_js__WEBPACK_IMPORTED_MODULE_3__.zl)(OPTIONS).join(`
`)}

The settings in review-loop --help apply too. --max-cost covers the whole command, matching
included, and --timeout each review, matching and measurement. Finished cases are kept in
--output-dir, so run the same command again to go on.

Exit codes:
  0 every case was measured, 2 bad usage, settings or case file, 3 some case was not
`,ALIEN=["post","upload-sarif","submit-decision","fix","reproduce","base","head"];async function runEval(argv,surroundings){const{env,terminal}=surroundings,{operands,typed,given}=(0,_flags_js__WEBPACK_IMPORTED_MODULE_2__.wq)("eval",argv,env,
OPTIONS,name=>!ALIEN.includes(name));if(typed("help")==="true")return(0,_help_js__WEBPACK_IMPORTED_MODULE_3__.FR)(HELP,terminal);const[file,extra]=operands;if(file===void 0||extra!==void 0)throw new _core_errors_js__WEBPACK_IMPORTED_MODULE_4__.
yo("eval takes one file of cases: review-loop eval CASES.jsonl --clones FOLDER");const format=(0,_flags_js__WEBPACK_IMPORTED_MODULE_2__.og)("format",(0,_settings_values_js__WEBPACK_IMPORTED_MODULE_0__.Yq)(["text","json"]),typed("format")??"\
text"),invocation={file,format,clones:typed("clones")??".",only:(0,_settings_values_js__WEBPACK_IMPORTED_MODULE_0__.p_)(_settings_values_js__WEBPACK_IMPORTED_MODULE_0__.Qq).parse(typed("only")??[]),judgeModel:typed("judge-model"),contextOnly:typed(
"context-only")==="true",fresh:typed("fresh")==="true"},{evaluate}=await Promise.all([__webpack_require__.e(3095),__webpack_require__.e(4225),__webpack_require__.e(7799),__webpack_require__.e(6384),__webpack_require__.e(8642),__webpack_require__.
e(4245),__webpack_require__.e(5498),__webpack_require__.e(7717),__webpack_require__.e(3681),__webpack_require__.e(2833),__webpack_require__.e(5678)]).then(__webpack_require__.bind(__webpack_require__,65678));return evaluate(invocation,(0,_context_js__WEBPACK_IMPORTED_MODULE_1__.
S)(given,surroundings))}})};export{id,ids,modules};
