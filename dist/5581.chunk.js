const id=5581,ids=[5581],modules={95581:((module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.a(module,async(__webpack_handle_async_dependencies__,__webpack_async_result__)=>{try{__webpack_require__.r(__webpack_exports__);
var _run_tuning_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(18764),_cli_command_line_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(1741),_cli_terminal_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(71028),_run_process_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(
68016);const terminal=(0,_cli_terminal_js__WEBPACK_IMPORTED_MODULE_2__.j)(process.env),{run,explain,warn}=(0,_cli_command_line_js__WEBPACK_IMPORTED_MODULE_1__.G)(process.env,terminal);(0,_run_process_js__WEBPACK_IMPORTED_MODULE_3__.x)(warn),
process.on("uncaughtException",async error=>process.exit(await explain(error)));const deadline=(0,_run_process_js__WEBPACK_IMPORTED_MODULE_3__.d)(reason=>{warn(`${reason} It did not stop in time, so no report was written.`),process.exit(_cli_terminal_js__WEBPACK_IMPORTED_MODULE_2__.
d.incomplete)}),code=await run(process.argv.slice(2),deadline).catch(explain);await terminal.err.write(""),process.exit(code),__webpack_async_result__()}catch(e){__webpack_async_result__(e)}},1)}),15030:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{
__webpack_require__.d(__webpack_exports__,{A:()=>parseRepositoryAddress,U:()=>parsePullReference});const WEB=/^(https?:\/\/)(?:[^/@]*@)?(?:www\.)?([^/]+)\/([\w.-]+\/[\w.-]+?)(?:\.git)?(?:\/pull\/(\d+)(?:[/?#].*)?|\/?)$/,SSH=/^(?:ssh:\/\/(?:[^/@]*@)?(?:ssh\.)?([^/:]+)(?::\d+)?\/|(?:[^/@]*@)?([^/:]+):)([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/;
function parsePullReference(typed){const number=/^#?(\d+)$/.exec(typed)?.[1]??WEB.exec(typed)?.[4];if(!(number===void 0||/^0/.test(number)||/\s/.test(typed)))return{number:Number(number),address:parseRepositoryAddress(typed)}}function parseRepositoryAddress(url){
const[,scheme,host,repository]=WEB.exec(url)??[];if(repository)return{serverUrl:`${scheme}${host}`,repository};const[,sshHost,scpHost,path]=SSH.exec(url)??[];return path?{serverUrl:`https://${sshHost??scpHost}`,repository:path}:void 0}}),1741:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{
__webpack_require__.d(__webpack_exports__,{G:()=>createCommandLine});var assets=__webpack_require__(85187),adapters_secrets=__webpack_require__(5478),errors=__webpack_require__(74296),sanitise=__webpack_require__(63728),render_terminal=__webpack_require__(
71518),cli_context=__webpack_require__(85217),help=__webpack_require__(87911),phrases=__webpack_require__(16709),values=__webpack_require__(535),addresses=__webpack_require__(15030),cli_flags=__webpack_require__(95377),cli_options=__webpack_require__(
60776);function readInvocation(argv,env){const words=(0,cli_flags.We)(argv,cli_options.lw),{flags,operands}=words,isOn=name=>flags.get(name)?.[0]==="true";if(isOn("help")||operands[0]==="help")return{command:"help"};if(isOn("version"))return{
command:"version"};const command=cli_options.Lo.find(name=>name===operands[0])??"review";command!=="review"&&operands.shift(),checkUsage(command,words);const given=(0,cli_flags.ny)(words,env);if(command==="doctor")return{command,given,path:operands[0]};
if(command==="init")return{command,given};const format=(0,cli_flags.og)("format",(0,values.Yq)(cli_options.hR,{md:"markdown"}),flags.get("format")?.[0]??"text");if(isOn("dry-run")&&format==="sarif")throw new errors.yo("--dry-run has no SARI\
F. Use --format text or json.");const apply=(flags.get("apply")??[]).flatMap(ids2=>ids2.split(/[\s,]+/)).filter(id2=>id2!=="");if(flags.has("apply")&&apply.length===0)throw new errors.yo("--apply needs the id of a flagged finding.");const scope=readScope(
words,given),writes=["post","upload-sarif"].find(name=>given.values[name]);if(writes&&scope.kind!=="pull-request")throw new errors.yo(`--${writes} needs a pull request. Add --pr NUMBER.`);const keyOptional=isOn("key-optional");if(keyOptional&&
scope.kind==="pull-request")throw new errors.yo("--key-optional is for local work. For the built-in checks alone, use --model none.");const switches={dryRun:isOn("dry-run"),full:isOn("full"),quiet:isOn("quiet"),keyOptional};return{command,given,
scope,format,apply,...switches}}function checkUsage(command,{flags,operands}){const options=cli_options.lw;for(const name of flags.keys())if(command==="init"?name!=="base":options[name]?.commands?.includes(command)===!1)throw new errors.yo(
`--${name} doesn't apply to ${command==="review"?"a review":command}. Leave it out.`);const extra=operands[command==="init"?0:1];if(extra!==void 0){const hint=command==="review"?"Quote a value that has spaces or a *, or put files after --pa\
ths.":"Leave it out.";throw new errors.yo(`Unexpected argument ${shown(extra)}. ${hint}`)}}function shown(word){return/^[\w-]{32,}$/.test(word)?`${word.slice(0,7)}...`:word}function readScope({flags,operands:[range]},{values:{base,head}}){const[
pull]=flags.get("pr")??[],paths=flags.get("paths"),staged=flags.get("staged")?.[0]==="true",ends=range===void 0?void 0:readRange(range),scopes=[ends&&range,head&&"--head",staged&&"--staged",paths&&"--paths",flags.has("pr")&&"--pr"].filter(scope=>typeof scope==
"string");if(scopes.length>1)throw new errors.yo(`Choose one thing to review: ${(0,phrases.gP)(scopes)}.`);if(pull!==void 0){const reference=(0,addresses.U)(pull);if(reference)return{kind:"pull-request",pull:reference};throw new errors.yo("\
--pr takes a pull request's number, or its address, such as https://github.com/OWNER/REPO/pull/12.")}if(paths){if(paths.length>0&&!paths.includes(""))return{kind:"paths",paths,base};throw new errors.yo("--paths needs files or folders after \
it.")}if(staged)return{kind:"staged",base};if(ends?.base&&base&&ends.base!==base)throw new errors.yo(`${range} names a base already. Leave out --base.`);return ends?{kind:"range",base:ends.base??base,head:ends.head}:head===void 0?{kind:"bra\
nch",base}:{kind:"range",base,head}}function readRange(word){const ends=/^((?:[^.].*?)?(?<!\/))\.\.\.?(?!\/)(.*)$/.exec(word);if(ends&&word!=="..")return{base:ends[1]||void 0,head:ends[2]||void 0};if(word==="review")throw new errors.yo("Rev\
iewing needs no command. Leave out the word review.");const command=(0,values.kp)(word,[...cli_options.Lo,"backtest","dismiss","report","eval","help"]),typed=shown(word),remedy=command&&word.length<=command.length+2?`Did you mean review-loo\
p ${command}?`:`For a base, write ${typed}..HEAD or --base ${typed}. For files, write --paths ${typed}.`;throw new errors.yo(`${typed} is neither a command nor a range. ${remedy}`)}var cli_terminal=__webpack_require__(71028);function createCommandLine(env,terminal){
const secrets=(0,adapters_secrets.g)(),{err}=terminal,tell=text=>err.write(`${(0,sanitise.F)(secrets).plain(text)}
`),warn=text=>{tell(text)},progress=event=>{const line=(0,render_terminal.o)(event,secrets,err);line&&err.write(`${line}
`)};return{warn,async run(argv,deadline){try{return await dispatch(argv,{...deadline,env,terminal,secrets,progress,warn})}catch(error){if(!deadline.signal.aborted)throw error;return warn(deadline.signal.reason.message),cli_terminal.d.incomplete}},
async explain(error){return await tell((0,errors.pg)(error,assets.rE)),error instanceof errors.yo?cli_terminal.d.usage:cli_terminal.d.incomplete}}}const SUBCOMMANDS=new Map([["backtest",async()=>(await __webpack_require__.e(6839).then(__webpack_require__.
bind(__webpack_require__,56839))).runBacktest],["dismiss",async()=>(await Promise.all([__webpack_require__.e(4245),__webpack_require__.e(2086)]).then(__webpack_require__.bind(__webpack_require__,72086))).runDismiss],["eval",async()=>(await __webpack_require__.
e(7122).then(__webpack_require__.bind(__webpack_require__,37122))).runEval],["report",async()=>(await __webpack_require__.e(1086).then(__webpack_require__.bind(__webpack_require__,91086))).runReport]]);async function dispatch(argv,surroundings){
const subcommand=await SUBCOMMANDS.get(argv[0]??"")?.();if(subcommand)return subcommand(argv.slice(1),surroundings);const invocation=readInvocation(argv,surroundings.env);if(invocation.command==="help")return(0,help.FR)((0,help.BK)(),surroundings.
terminal);if(invocation.command==="version")return(0,help.FR)(`${assets.rE}
`,surroundings.terminal);const context=(0,cli_context.S)(invocation.given,surroundings);return invocation.command==="init"?(await __webpack_require__.e(7646).then(__webpack_require__.bind(__webpack_require__,87646))).init(context):invocation.
command==="doctor"?(await Promise.all([__webpack_require__.e(4225),__webpack_require__.e(6384),__webpack_require__.e(4245),__webpack_require__.e(7717),__webpack_require__.e(3681),__webpack_require__.e(2852),__webpack_require__.e(6677)]).then(
__webpack_require__.bind(__webpack_require__,86677))).doctor(context,invocation.path):(await Promise.all([__webpack_require__.e(4225),__webpack_require__.e(6384),__webpack_require__.e(4245),__webpack_require__.e(7717),__webpack_require__.e(
3681),__webpack_require__.e(2833),__webpack_require__.e(2852),__webpack_require__.e(7915)]).then(__webpack_require__.bind(__webpack_require__,97915))).runReview(invocation,context)}}),85217:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{
__webpack_require__.d(__webpack_exports__,{S:()=>startCommand});var _run_context_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(40670);function startCommand(given,surroundings){const context={...surroundings,given};return(0,_run_context_js__WEBPACK_IMPORTED_MODULE_0__.
A)(context),context}}),95377:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{Oe:()=>parsePageFormat,We:()=>parseArguments,ny:()=>givenBy,og:()=>parseFlag,wq:()=>readSubcommand});
var _core_errors_js__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(74296),_core_settings_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(51922),_settings_describe_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(19576),_settings_given_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(
51860),_settings_values_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(535),_options_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(60776);const SHORT={"-h":"--help","-v":"--version","-V":"--version"};function syntaxes(own){const options=Object.
entries(own).map(([name,option])=>({...option,name})),settings=(0,_settings_describe_js__WEBPACK_IMPORTED_MODULE_1__.TR)("command").map(({name,schema:{type}})=>({name,value:type==="boolean"?void 0:"VALUE",repeats:type==="array"||type==="obj\
ect"}));return[...options,...settings]}function parseArguments(argv,options,command="review-loop"){const known=syntaxes(options),words={flags:new Map,operands:[]},rest=[...argv];let collector=words.operands;for(let word=rest.shift();word!==
void 0;word=rest.shift())if(word==="--")collector.push(...rest.splice(0));else if(!word.startsWith("-"))collector.push(word);else{const[,typed="",inline]=/^([^=]*)(?:=(.*))?$/s.exec(SHORT[word]??word)??[],{syntax,negated}=lookUp(typed,known,
command),values=syntax.repeats&&words.flags.get(syntax.name)||[];words.flags.set(syntax.name,values),collector=syntax.name==="paths"?values:words.operands,syntax.value===void 0?values.push(String(switchValue(syntax.name,inline,rest)!==negated)):
inline!==void 0?values.push(inline):syntax.name!=="paths"&&values.push(nextValue(syntax.name,rest))}return words}function givenBy({flags},env){const typed=name=>{const text=flags.get(name)?.join(`
`);return name==="fix"&&text==="true"?"patch":text};return(0,_settings_given_js__WEBPACK_IMPORTED_MODULE_2__.Q)("command",typed,env)}function readSubcommand(command,argv,env,options,applies){const words=parseArguments(argv,options,`review-l\
oop ${command}`),{flags,operands}=words,given=givenBy(words,env),isSet=name=>flags.has(name)&&!!given.values[name]&&given.values[name]!=="off",alien=_core_settings_js__WEBPACK_IMPORTED_MODULE_0__.OI.find(name=>isSet(name)&&!applies(name));if(alien)
throw new _core_errors_js__WEBPACK_IMPORTED_MODULE_5__.yo(`--${alien} doesn't apply to ${command}. Leave it out.`);return{operands,given,typed:name=>flags.get(name)?.join(`
`).trim()||void 0}}function parseFlag(name,schema,typed){const parsed=schema.safeParse(typed);if(!parsed.success)throw new _core_errors_js__WEBPACK_IMPORTED_MODULE_5__.yo(`--${name}: ${parsed.error.issues[0]?.message}`);return parsed.data}function parsePageFormat(typed="\
text"){return parseFlag("format",(0,_settings_values_js__WEBPACK_IMPORTED_MODULE_3__.Yq)(_options_js__WEBPACK_IMPORTED_MODULE_4__.Hv,{md:"markdown"}),typed)}function lookUp(typed,known,command){for(const syntax of known){if((0,_settings_values_js__WEBPACK_IMPORTED_MODULE_3__.
RW)(typed)===(0,_settings_values_js__WEBPACK_IMPORTED_MODULE_3__.RW)(syntax.name))return{syntax,negated:!1};if(syntax.value===void 0&&(0,_settings_values_js__WEBPACK_IMPORTED_MODULE_3__.RW)(typed)===`no${(0,_settings_values_js__WEBPACK_IMPORTED_MODULE_3__.
RW)(syntax.name)}`)return{syntax,negated:!0}}const names=known.map(({name})=>name),likely=[..._options_js__WEBPACK_IMPORTED_MODULE_4__.hR,..._options_js__WEBPACK_IMPORTED_MODULE_4__.Hv].some(format=>format===(0,_settings_values_js__WEBPACK_IMPORTED_MODULE_3__.
RW)(typed))?`format ${(0,_settings_values_js__WEBPACK_IMPORTED_MODULE_3__.RW)(typed)}`:(0,_settings_values_js__WEBPACK_IMPORTED_MODULE_3__.kp)(typed,names),remedy=likely?`Did you mean --${likely}?`:`${command} --help lists them all.`;throw new _core_errors_js__WEBPACK_IMPORTED_MODULE_5__.
yo(`There is no flag ${typed.slice(0,32)}. ${remedy}`)}function nextValue(name,rest){const value=rest.shift();if(value===void 0||/^--[a-z]/.test(value))throw new _core_errors_js__WEBPACK_IMPORTED_MODULE_5__.yo(`--${name} needs a value after\
 it.`);return value}function switchValue(name,inline,rest){const typed=inline??((name==="fix"?/^(true|false|off|patch|push)$/i:/^(true|false)$/i).test(rest[0]??"")?rest.shift():"true"),parsed=_settings_values_js__WEBPACK_IMPORTED_MODULE_3__.
zM.safeParse(name==="fix"&&typed==="patch"?!0:typed);if(parsed.success)return parsed.data;throw new _core_errors_js__WEBPACK_IMPORTED_MODULE_5__.yo(name==="fix"?"--fix takes no value: the command commits its fixes and never pushes. fix: pus\
h is for the Action.":`--${name}: ${parsed.error.issues[0]?.message}`)}}),87911:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{BK:()=>helpText,FR:()=>printHelp,zl:()=>optionRows});
var _settings_describe_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(19576),_options_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(60776),_terminal_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(71028);const WIDTH=100,INDENT=30,
INTRODUCTION=`Reviews a change with a model, and blocks it only on findings that survive verification.

Usage:
  review-loop [BASE..HEAD] [flags]    Review from the merge base. With no range: this branch
                                      and its uncommitted work.
  review-loop dismiss ID REASON       Set a false alarm aside in local reviews.
  review-loop init [--base BRANCH]    Write the GitHub workflow and a settings file.
  review-loop doctor [PATH]           Check git, the base, the settings, the key and the models.
                                      With a path: show the settings that hold there.
  review-loop backtest --last N       Review the last merged changes. See backtest --help.
  review-loop report --since 30d      Total the receipts of pull requests. See report --help.
  review-loop eval CASES.jsonl        Score the reviewer on labelled changes. See eval --help.

Examples:
  review-loop --staged --fail-on P1
  review-loop main..feature --format json > review.json
  review-loop --paths src/auth --lanes security
  review-loop --dry-run
  review-loop --model none
  review-loop --pr 42 --post
  review-loop --fix --test-command "npm test"`,EXIT_CODES=`Exit codes:
  0 pass, 1 blocked, 2 bad usage or settings, 3 incomplete`;async function printHelp(text,{out}){return await out.write(text),_terminal_js__WEBPACK_IMPORTED_MODULE_2__.d.pass}function optionRows(options){return Object.entries(options).map(([
name,{value,help}])=>row(name,value,help))}function helpText(){const options=optionRows(_options_js__WEBPACK_IMPORTED_MODULE_1__.lw),settings=(0,_settings_describe_js__WEBPACK_IMPORTED_MODULE_0__.TR)("command").filter(({name})=>!(name in _options_js__WEBPACK_IMPORTED_MODULE_1__.
lw));return`${[INTRODUCTION,["Flags:",...options].join(`
`),["Settings, which beat .github/review-loop.yml on the base branch:",...settings.filter(({inFile})=>inFile).map(settingRow)].join(`
`),["Settings that the file can't hold:",...settings.filter(({inFile})=>!inFile).map(settingRow)].join(`
`),EXIT_CODES].join(`

`)}
`}const PLACEHOLDERS={array:"LIST",integer:"N",number:"N",string:"TEXT",object:"MAP"};function settingRow({name,help,schema}){const fallback=schema.type==="boolean"?"":(0,_settings_describe_js__WEBPACK_IMPORTED_MODULE_0__.Fl)(schema.default),
words=[help.replaceAll("`",""),fallback&&`Default: ${fallback}.`];return row(name,schema.enum?"WORD":PLACEHOLDERS[String(schema.type)],words.filter(Boolean).join(" "))}function row(name,value,help){const lines=help.match(new RegExp(`\\S.{0,${WIDTH-
INDENT-1}}(?= |$)`,"g"))??[];return`  --${name} ${value??""}`.padEnd(INDENT)+lines.join(`
${" ".repeat(INDENT)}`)}}),60776:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{Hv:()=>PAGE_FORMATS,Lo:()=>COMMANDS,hR:()=>FORMATS,ig:()=>PAGE_FORMAT,lw:()=>OPTIONS});const COMMANDS=[
"init","doctor"],FORMATS=["text","markdown","json","sarif"],PAGE_FORMATS=["text","markdown","json","html"],PAGE_FORMAT={value:"FORMAT",help:"What goes to stdout: text, markdown, json or html. Progress goes to stderr."},OPTIONS={staged:{commands:[
"review"],help:"Review what is staged."},paths:{value:"PATH...",repeats:!0,commands:["review"],help:"Review files and folders as they are."},pr:{value:"NUMBER|URL",commands:["review"],help:"Review a pull request on GitHub."},format:{value:"\
FORMAT",commands:["review"],help:"What goes to stdout: text, markdown, json or sarif. Progress goes to stderr."},"dry-run":{commands:["review"],help:"Print the scope, the plan and an estimate, without calling a model."},full:{commands:["rev\
iew"],help:"Read every file again. Open findings are kept."},quiet:{commands:["review"],help:"Show no progress, and print nothing on a pass with no findings."},"key-optional":{commands:["review"],help:"With no key for the model, run only th\
e built-in checks."},fix:{commands:["review","doctor"],help:"Fix verified findings, each with a test that fails and then passes."},apply:{value:"ID",repeats:!0,commands:["review"],help:"Make a fix that was flagged for approval."},help:{help:"\
Print this help."},version:{help:"Print the version."}}}),71028:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{d:()=>EXIT,j:()=>openTerminal});var _core_errors_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(
74296);function openTerminal(env){const err=outputOf(process.stderr,env);return{out:outputOf(process.stdout,env),err:{...err,write:text=>err.write(text).catch(()=>{})}}}function outputOf(stream,env){stream.on("error",()=>{});let readerLeft=!1;
return{colour:wantsColour(stream.isTTY===!0,env),width:stream.isTTY&&stream.columns>0?stream.columns:100,write:text=>new Promise((resolve,reject)=>{stream.write(text,error=>{readerLeft||=["EPIPE","EOF","ECONNRESET","ENOTCONN","EIO"].includes(
error?.code??""),error&&!readerLeft?reject(new _core_errors_js__WEBPACK_IMPORTED_MODULE_0__.yo(`Can't write the output (${error.message}). Send it elsewhere.`)):resolve()})})}}function wantsColour(isTerminal,env){return env.NO_COLOR?!1:env.
FORCE_COLOR?!["0","false"].includes(env.FORCE_COLOR):isTerminal&&env.TERM!=="dumb"}const EXIT={pass:0,blocked:1,usage:2,incomplete:3}}),19576:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,
{Fl:()=>formatValue,TR:()=>describeSettings,ar:()=>starterFile});var zod__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(98439),_core_settings_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(51922),_lib_phrases_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(
16709);function describeSettings(entryPoint){const defaults=(0,_core_settings_js__WEBPACK_IMPORTED_MODULE_0__.L6)(entryPoint),{properties={}}=zod__WEBPACK_IMPORTED_MODULE_1__.bl(_core_settings_js__WEBPACK_IMPORTED_MODULE_0__.dP,{target:"dra\
ft-7"});return _core_settings_js__WEBPACK_IMPORTED_MODULE_0__.OI.map(name=>{const schema={...properties[name],default:defaults[name]},choices=schema.enum?` One of ${(0,_lib_phrases_js__WEBPACK_IMPORTED_MODULE_2__.gP)(schema.enum.map(String))}\
.`:"";return{name,help:`${schema.description}${choices}`,inFile:name in _core_settings_js__WEBPACK_IMPORTED_MODULE_0__.rZ,schema}})}function formatValue(value){return Array.isArray(value)?value.join(","):typeof value!="object"||value===null?
String(value??""):Object.keys(value).length===0?"":JSON.stringify(value)}const STARTER_HEADER=`# yaml-language-server: $schema=https://raw.githubusercontent.com/org/review-loop/v1/docs/settings.schema.json
#
# Reviews read this file from the base branch, so an edit takes effect once it is merged.
# A line behind "# " shows the default. Remove the "# " to change it, and check with: review-loop doctor`,STARTER_VALUES={bypass:["not-author"]};function starterFile(){const entries=describeSettings("action").filter(({inFile})=>inFile).map(
({name,help,schema})=>{const chosen=STARTER_VALUES[name];return`## ${help}
${chosen?"":"# "}${name}: ${asYaml(chosen??schema.default)}`.trimEnd()});return`${[STARTER_HEADER,...entries].join(`

`)}
`}function asYaml(value){return Array.isArray(value)?`[${value.join(", ")}]`:typeof value=="object"?JSON.stringify(value):String(value??"")}})};export{id,ids,modules};
