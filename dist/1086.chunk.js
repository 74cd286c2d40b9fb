const id=1086,ids=[1086],modules={91086:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.r(__webpack_exports__),__webpack_require__.d(__webpack_exports__,{parseSince:()=>parseSince,runReport:()=>runReport});
var _core_errors_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(74296),_context_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(85217),_flags_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(95377),_help_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(
87911),_options_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(60776);const OPTIONS={since:{value:"WHEN",help:"A period such as 30d, 4w or 12h, or a date such as 2026-01-31. Default: 30d."},repo:{value:"OWNER/NAME",help:"The repository\
, by name or address. Default: GITHUB_REPOSITORY, then origin."},format:_options_js__WEBPACK_IMPORTED_MODULE_3__.ig,help:{help:"Print this help."}},SETTINGS=["github-token","receipt-author","name","config","timeout","output-dir"],HELP=`Tota\
ls the receipts that reviews have left on a repository's pull requests. It calls no model and
posts nothing. It needs a token in GITHUB_TOKEN that can read pull requests.

Usage:
  review-loop report --since 30d [flags]

Examples:
  review-loop report --since 4w --repo acme/shop --format html > report.html
  review-loop report --format markdown >> "$GITHUB_STEP_SUMMARY"

Flags:
${(0,_help_js__WEBPACK_IMPORTED_MODULE_2__.zl)(OPTIONS).join(`
`)}

These settings apply too:
  ${SETTINGS.map(name=>`--${name}`).join(", ")}

Exit codes:
  0 every pull request was listed, 2 bad usage, settings or token, 3 the list broke off
`,HOURS={h:1,d:24,w:168};async function runReport(argv,surroundings){const{env,terminal}=surroundings,{operands,typed,given}=(0,_flags_js__WEBPACK_IMPORTED_MODULE_1__.wq)("report",argv,env,OPTIONS,name=>SETTINGS.includes(name));if(typed("he\
lp")==="true")return(0,_help_js__WEBPACK_IMPORTED_MODULE_2__.FR)(HELP,terminal);if(operands.length>0)throw new _core_errors_js__WEBPACK_IMPORTED_MODULE_4__.yo("report takes only flags: review-loop report --since 30d --repo OWNER/NAME");const until=new Date,
invocation={...{since:parseSince(typed("since")??"30d",until),until},repo:typed("repo"),format:(0,_flags_js__WEBPACK_IMPORTED_MODULE_1__.Oe)(typed("format"))},{totalReceipts}=await Promise.all([__webpack_require__.e(4225),__webpack_require__.
e(6384),__webpack_require__.e(4245),__webpack_require__.e(7717),__webpack_require__.e(9114),__webpack_require__.e(2379),__webpack_require__.e(6241),__webpack_require__.e(9478)]).then(__webpack_require__.bind(__webpack_require__,37883));return totalReceipts(
invocation,(0,_context_js__WEBPACK_IMPORTED_MODULE_0__.S)(given,surroundings))}function parseSince(typed,now){const[,amount,unit]=/^(\d{1,4}) ?(h|d|w)(?:ours?|ays?|eeks?)?(?: ago)?$/.exec(typed.toLowerCase())??[],day=/^\d{4}-\d\d-\d\d(?=$|T)/.
exec(typed)?.[0],isDay=day!==void 0&&new Date(day).toJSON()?.startsWith(day),since=new Date(unit?now.getTime()-Number(amount)*HOURS[unit]*36e5:typed);if((unit||isDay)&&since<now)return since;throw new _core_errors_js__WEBPACK_IMPORTED_MODULE_4__.
yo("--since: must be a period such as 30d, 4w or 12h, or a past date such as 2026-01-31")}})};export{id,ids,modules};
