var L=Object.defineProperty;var n=(T,g)=>L(T,"name",{value:g,configurable:!0});const I=581,U=[581],B={95581:((T,g,e)=>{e.a(T,async(c,O)=>{try{let u=function(d){return t.err.write(`${(0,o.F)(i).plain(d)}
`)};n(u,"tell"),e.r(g);var p=e(50261),R=e(85187),h=e(7633),a=e(47632),y=e(87911),M=e(95230),E=e(12594),w=e(71028),m=e(74296),o=e(61381),f=e(63669);const{env:s}=process,t=(0,w.j)(s),i=(0,h.g)();async function r(d){if(d[0]==="eval")return(await e.
e(122).then(e.bind(e,37122))).runEval(d.slice(1),s,t,i);const v=(0,M.r)(d,s);if(v.command==="help"||v.command==="version")return await t.out.write(v.command==="help"?(0,y.B)():`${R.rE}
`),a.d.pass;const $=(0,E.f)(v.given,s,t,i);try{return v.command==="init"?await(await Promise.all([e.e(195),e.e(459),e.e(244)]).then(e.bind(e,15244))).init($):v.command==="doctor"?await(await Promise.all([e.e(195),e.e(459),e.e(23),e.e(129)]).
then(e.bind(e,27129))).doctor($):await(await Promise.all([e.e(195),e.e(459),e.e(23),e.e(111),e.e(915)]).then(e.bind(e,97915))).runReview(v,$)}catch(D){if(!$.signal.aborted)throw D;return $.warn($.signal.reason.message),a.d.incomplete}}n(r,"\
run");async function l(d){return await u((0,m.pg)(d,R.rE)),d instanceof m.yo?a.d.usage:a.d.incomplete}n(l,"explain"),(0,f.x)(d=>{u(d)}),process.on("uncaughtException",async d=>process.exit(await l(d)));const P=await r(process.argv.slice(2)).
catch(l);await t.err.write(""),process.exit(P),O()}catch(s){O(s)}},1)}),47632:((T,g,e)=>{e.d(g,{d:n(()=>c,"d")});const c={pass:0,blocked:1,usage:2,incomplete:3}}),95377:((T,g,e)=>{e.d(g,{ny:n(()=>w,"ny"),og:n(()=>m,"og"),yM:n(()=>E,"yM")});
var c=e(74296),O=e(32085),p=e(14101),R=e(19576),h=e(51860),a=e(60776);const y={"-h":"--help","-v":"--version","-V":"--version"};function M(t){const i=Object.entries(t).map(([u,l])=>({...l,name:u})),r=(0,R.T)("command").map(({name:u,schema:{
type:l}})=>({name:u,value:l==="boolean"?void 0:"VALUE",repeats:l==="array"||l==="object"}));return[...i,...r]}n(M,"syntaxes");function E(t,i,r="review-loop"){const u=M(i),l={flags:new Map,operands:[]},P=[...t];let d=l.operands;for(let v=P.shift();v!==
void 0;v=P.shift())if(v==="--")d.push(...P.splice(0));else if(!v.startsWith("-"))d.push(v);else{const[,$="",D]=/^([^=]*)(?:=(.*))?$/s.exec(y[v]??v)??[],{syntax:j,negated:C}=o($,u,r),A=j.repeats&&l.flags.get(j.name)||[];l.flags.set(j.name,A),
d=j.name==="paths"?A:l.operands,j.value===void 0?A.push(String(s(j.name,D,P)!==C)):D!==void 0?A.push(D):j.name!=="paths"&&A.push(f(j.name,P))}return l}n(E,"splitWords");function w({flags:t},i){const r=n(u=>{const l=t.get(u)?.join(`
`);return u==="fix"&&l==="true"?"patch":l},"typed");return(0,h.Q)("command",r,i)}n(w,"givenBy");function m(t,i,r){const u=i.safeParse(r);if(!u.success)throw new c.yo(`--${t}: ${u.error.issues[0]?.message}`);return u.data}n(m,"parseFlag");function o(t,i,r){
for(const d of i){if((0,p.iw)(t)===(0,p.iw)(d.name))return{syntax:d,negated:!1};if(d.value===void 0&&(0,p.iw)(t)===`no${(0,p.iw)(d.name)}`)return{syntax:d,negated:!0}}const u=i.map(({name:d})=>d),l=a.hR.some(d=>d===(0,p.iw)(t))?`format ${(0,p.
iw)(t)}`:(0,O.k)(t,u),P=l?`Did you mean --${l}?`:`${r} --help lists them all.`;throw new c.yo(`There is no flag ${t.slice(0,32)}. ${P}`)}n(o,"lookUp");function f(t,i){const r=i.shift();if(r===void 0||/^--[a-z]/.test(r))throw new c.yo(`--${t}\
 needs a value after it.`);return r}n(f,"nextValue");function s(t,i,r){const l=i??((t==="fix"?/^(true|false|off|patch|push)$/i:/^(true|false)$/i).test(r[0]??"")?r.shift():"true"),P=p.zM.safeParse(t==="fix"&&l==="patch"?!0:l);if(P.success)return P.
data;throw new c.yo(t==="fix"?"--fix takes no value: the command commits its fixes and never pushes. fix: push is for the Action.":`--${t}: ${P.error.issues[0]?.message}`)}n(s,"switchValue")}),87911:((T,g,e)=>{e.d(g,{B:n(()=>M,"B"),z:n(()=>y,
"z")});var c=e(19576),O=e(60776);const p=100,R=30,h=`Reviews a change with a model, and blocks it only on findings that survive verification.

Usage:
  review-loop [BASE..HEAD] [flags]    Review from the merge base. With no range: this branch
                                      and its uncommitted work.
  review-loop init [--base BRANCH]    Write the GitHub workflow and a settings file.
  review-loop doctor                  Check git, the base, the settings, the key and the models.
  review-loop eval CASES.jsonl        Score the reviewer on labelled changes. See eval --help.

Examples:
  review-loop --staged --fail-on P1
  review-loop main..feature --format json > review.json
  review-loop --paths src/auth --lanes security
  review-loop --dry-run
  review-loop --model none
  review-loop --pr 42 --post
  review-loop --fix --test-command "npm test"`,a=`Exit codes:
  0 pass, 1 blocked, 2 bad usage or settings, 3 incomplete`;function y(o){return Object.entries(o).map(([f,{value:s,help:t}])=>m(f,s,t))}n(y,"optionRows");function M(){const o=y(O.lw),f=(0,c.T)("command").filter(({name:s})=>!(s in O.lw));return`${[
h,["Flags:",...o].join(`
`),["Settings, which beat .github/review-loop.yml on the base branch:",...f.filter(({inFile:s})=>s).map(w)].join(`
`),["Settings that the file can't hold:",...f.filter(({inFile:s})=>!s).map(w)].join(`
`),a].join(`

`)}
`}n(M,"helpText");const E={array:"LIST",integer:"N",number:"N",string:"TEXT",object:"MAP"};function w({name:o,help:f,schema:s}){const t=s.type==="boolean"?"":(0,c.l)(s.default),i=[f.replaceAll("`",""),t&&`Default: ${t}.`];return m(o,s.enum?
"WORD":E[String(s.type)],i.filter(Boolean).join(" "))}n(w,"settingRow");function m(o,f,s){const t=s.match(new RegExp(`\\S.{0,${p-R-1}}(?= |$)`,"g"))??[];return`  --${o} ${f??""}`.padEnd(R)+t.join(`
${" ".repeat(R)}`)}n(m,"row")}),95230:((T,g,e)=>{e.d(g,{r:n(()=>y,"r")});var c=e(74296),O=e(63449),p=e(32085),R=e(14101),h=e(95377),a=e(60776);function y(o,f){const s=(0,h.yM)(o,a.lw),{flags:t,operands:i}=s,r=n(D=>t.get(D)?.[0]==="true","is\
On");if(r("help")||i[0]==="help")return{command:"help"};if(r("version"))return{command:"version"};const u=a.Lo.find(D=>D===i[0])??"review";u!=="review"&&i.shift(),M(u,s);const l=(0,h.ny)(s,f);if(u!=="review")return{command:u,given:l};const P=(0,h.
og)("format",(0,R.Yq)(a.hR,{md:"markdown"}),t.get("format")?.[0]??"text");if(r("dry-run")&&P==="sarif")throw new c.yo("--dry-run has no SARIF. Use --format text or json.");const d=(t.get("apply")??[]).flatMap(D=>D.split(/[\s,]+/)).filter(D=>D!==
"");if(t.has("apply")&&d.length===0)throw new c.yo("--apply needs the id of a flagged finding.");const v=w(s,l),$=["post","upload-sarif"].find(D=>l.values[D]);if($&&v.kind!=="pull-request")throw new c.yo(`--${$} needs a pull request. Add --\
pr NUMBER.`);return{command:u,given:l,scope:v,format:P,dryRun:r("dry-run"),full:r("full"),apply:d}}n(y,"readInvocation");function M(o,{flags:f,operands:s}){const t=a.lw;for(const r of f.keys())if(o==="init"?r!=="base":t[r]?.commands?.includes(
o)===!1)throw new c.yo(`--${r} doesn't apply to ${o==="review"?"a review":o}. Leave it out.`);const i=s[o==="review"?1:0];if(i!==void 0){const r=o==="review"?"Quote a value that has spaces or a *, or put files after --paths.":"Leave it out.";
throw new c.yo(`Unexpected argument ${E(i)}. ${r}`)}}n(M,"checkUsage");function E(o){return/^[\w-]{32,}$/.test(o)?`${o.slice(0,7)}...`:o}n(E,"shown");function w({flags:o,operands:[f]},{values:{base:s,head:t}}){const[i]=o.get("pr")??[],r=o.get(
"paths"),u=o.get("staged")?.[0]==="true",l=f===void 0?void 0:m(f),d=[l&&f,t&&"--head",u&&"--staged",r&&"--paths",o.has("pr")&&"--pr"].filter(v=>typeof v=="string");if(d.length>1)throw new c.yo(`Choose one thing to review: ${(0,O.gP)(d)}.`);
if(i!==void 0){if(/^(#?[1-9]\d*|https?:\/\/\S+\/pull\/[1-9]\d*([/?#]\S*)?)$/.test(i))return{kind:"pull-request",pull:i};throw new c.yo("--pr takes a pull request's number, or its address, such as https://github.com/OWNER/REPO/pull/12.")}if(r){
if(r.length>0&&!r.includes(""))return{kind:"paths",paths:r,base:s};throw new c.yo("--paths needs files or folders after it.")}if(u)return{kind:"staged",base:s};if(l?.base&&s&&l.base!==s)throw new c.yo(`${f} names a base already. Leave out -\
-base.`);return l?{kind:"range",base:l.base??s,head:l.head}:t===void 0?{kind:"branch",base:s}:{kind:"range",base:s,head:t}}n(w,"readScope");function m(o){const f=/^((?:[^.].*?)?(?<!\/))\.\.\.?(?!\/)(.*)$/.exec(o);if(f&&o!=="..")return{base:f[1]||
void 0,head:f[2]||void 0};if(o==="review")throw new c.yo("Reviewing needs no command. Leave out the word review.");const s=(0,p.k)(o,[...a.Lo,"eval","help"]),t=E(o),i=s&&o.length<=s.length+2?`Did you mean review-loop ${s}?`:`For a base, wri\
te ${t}..HEAD or --base ${t}. For files, write --paths ${t}.`;throw new c.yo(`${t} is neither a command nor a range. ${i}`)}n(m,"readRange")}),60776:((T,g,e)=>{e.d(g,{Lo:n(()=>c,"Lo"),hR:n(()=>O,"hR"),lw:n(()=>p,"lw")});const c=["init","doc\
tor"],O=["text","markdown","json","sarif"],p={staged:{commands:["review"],help:"Review what is staged."},paths:{value:"PATH...",repeats:!0,commands:["review"],help:"Review files and folders as they are."},pr:{value:"NUMBER|URL",commands:["r\
eview"],help:"Review a pull request on GitHub."},format:{value:"FORMAT",commands:["review"],help:"What goes to stdout: text, markdown, json or sarif. Progress goes to stderr."},"dry-run":{commands:["review"],help:"Print the scope, the plan \
and an estimate, without calling a model."},full:{commands:["review"],help:"Read every file again. Open findings are kept."},fix:{commands:["review","doctor"],help:"Fix verified findings, each with a test that fails and then passes."},apply:{
value:"ID",repeats:!0,commands:["review"],help:"Make a fix that was flagged for approval."},help:{help:"Print this help."},version:{help:"Print the version."}}}),12594:((T,g,e)=>{e.d(g,{f:n(()=>y,"f")});var c=e(61381),O=e(51922),p=e(80757),
R=e(76248),h=e(23052),a=e(47632);function y(M,E,w,m){(0,R.O)(m,M,E);const{err:o}=w,f=n(i=>{o.write(`${(0,c.F)(m).plain(i)}
`)},"warn"),s=n(i=>{const r=(0,p.o)(i,m,o);r&&o.write(`${r}
`)},"progress"),t=(0,h.d)(i=>{f(`${i} It did not stop in time, so no report was written.`),process.exit(a.d.incomplete)});return t.limit(M.values.timeout??O.rZ.timeout.parse(void 0)),{...t,given:M,env:E,terminal:w,secrets:m,progress:s,warn:f}}
n(y,"openSession")}),71028:((T,g,e)=>{e.d(g,{j:n(()=>O,"j")});var c=e(74296);function O(h){const a=p(process.stderr,h);return{out:p(process.stdout,h),err:{...a,write:n(y=>a.write(y).catch(()=>{}),"write")}}}n(O,"openTerminal");function p(h,a){
h.on("error",()=>{});let y=!1;return{colour:R(h.isTTY===!0,a),width:h.isTTY&&h.columns>0?h.columns:100,write:n(M=>new Promise((E,w)=>{h.write(M,m=>{y||=["EPIPE","EOF","ECONNRESET","ENOTCONN","EIO"].includes(m?.code??""),m&&!y?w(new c.yo(`Ca\
n't write the output (${m.message}). Send it elsewhere.`)):E()})}),"write")}}n(p,"outputOf");function R(h,a){return a.NO_COLOR?!1:a.FORCE_COLOR?!["0","false"].includes(a.FORCE_COLOR):h&&a.TERM!=="dumb"}n(R,"wantsColour")}),19576:((T,g,e)=>{
e.d(g,{T:n(()=>R,"T"),l:n(()=>h,"l")});var c=e(98439),O=e(63449),p=e(51922);function R(a){const y=(0,p.L6)(a),{properties:M={}}=c.bl(p.dP,{target:"draft-7"});return p.OI.map(E=>{const w={...M[E],default:y[E]},m=w.enum?` One of ${(0,O.gP)(w.
enum.map(String))}.`:"";return{name:E,help:`${w.description}${m}`,inFile:E in p.rZ,schema:w}})}n(R,"describeSettings");function h(a){return Array.isArray(a)?a.join(","):typeof a!="object"||a===null?String(a??""):Object.keys(a).length===0?"":
JSON.stringify(a)}n(h,"spell")})};export{I as id,U as ids,B as modules};
