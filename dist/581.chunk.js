var L=Object.defineProperty;var n=(D,g)=>L(D,"name",{value:g,configurable:!0});const I=581,x=[581],U={95581:((D,g,e)=>{e.a(D,async(f,y)=>{try{e.r(g);var p=e(50261),R=e(85187),h=e(7633),l=e(47632),P=e(87911),M=e(95230),E=e(12594),w=e(71028),m=e(74296),o=e(61381);const{env:d}=process,s=(0,w.j)(d),t=(0,h.g)();async function a(i){
if(i[0]==="eval")return(await e.e(122).then(e.bind(e,37122))).runEval(i.slice(1),d,s,t);const u=(0,M.r)(i,d);if(u.command==="help"||u.command==="version")return await s.out.write(u.command==="help"?(0,P.B)():`${R.rE}
`),l.d.pass;const v=(0,E.f)(u.given,d,s,t);try{return u.command==="init"?await(await Promise.all([e.e(195),e.e(309),e.e(244)]).then(e.bind(e,15244))).init(v):u.command==="doctor"?await(await Promise.all([e.e(195),e.e(277),e.e(309),e.e(289),
e.e(129)]).then(e.bind(e,27129))).doctor(v):await(await Promise.all([e.e(195),e.e(309),e.e(289),e.e(975),e.e(915)]).then(e.bind(e,97915))).runReview(u,v)}catch(T){if(!v.signal.aborted)throw T;return v.warn(v.signal.reason.message),l.d.incomplete}}
n(a,"run");async function r(i){return await s.err.write(`${(0,o.F)(t).plain((0,m.pg)(i,R.rE))}
`),i instanceof m.yo?l.d.usage:l.d.incomplete}n(r,"explain"),process.on("uncaughtException",async i=>process.exit(await r(i)));const c=await a(process.argv.slice(2)).catch(r);await s.err.write(""),process.exit(c),y()}catch(d){y(d)}},1)}),47632:((D,g,e)=>{
e.d(g,{d:n(()=>f,"d")});const f={pass:0,blocked:1,usage:2,incomplete:3}}),95377:((D,g,e)=>{e.d(g,{ny:n(()=>w,"ny"),og:n(()=>m,"og"),yM:n(()=>E,"yM")});var f=e(74296),y=e(32085),p=e(14101),R=e(19576),h=e(51860),l=e(60776);const P={"-h":"--he\
lp","-v":"--version","-V":"--version"};function M(t){const a=Object.entries(t).map(([c,i])=>({...i,name:c})),r=(0,R.T)("command").map(({name:c,schema:{type:i}})=>({name:c,value:i==="boolean"?void 0:"VALUE",repeats:i==="array"||i==="object"}));
return[...a,...r]}n(M,"syntaxes");function E(t,a){const r=M(a),c={flags:new Map,operands:[]},i=[...t];let u=c.operands;for(let v=i.shift();v!==void 0;v=i.shift())if(v==="--")u.push(...i.splice(0));else if(!v.startsWith("-"))u.push(v);else{const[
,T="",$]=/^([^=]*)(?:=(.*))?$/s.exec(P[v]??v)??[],{syntax:O,negated:A}=o(T,r),j=O.repeats&&c.flags.get(O.name)||[];c.flags.set(O.name,j),u=O.name==="paths"?j:c.operands,O.value===void 0?j.push(String(s(O.name,$,i)!==A)):$!==void 0?j.push($):
O.name!=="paths"&&j.push(d(O.name,i))}return c}n(E,"splitWords");function w({flags:t},a){const r=n(c=>{const i=t.get(c)?.join(`
`);return c==="fix"&&i==="true"?"patch":i},"typed");return(0,h.Q)("command",r,a)}n(w,"givenBy");function m(t,a,r){const c=a.safeParse(r);if(!c.success)throw new f.yo(`--${t}: ${c.error.issues[0]?.message}`);return c.data}n(m,"parseFlag");function o(t,a){
for(const u of a){if((0,p.iw)(t)===(0,p.iw)(u.name))return{syntax:u,negated:!1};if(u.value===void 0&&(0,p.iw)(t)===`no${(0,p.iw)(u.name)}`)return{syntax:u,negated:!0}}const r=a.map(({name:u})=>u),c=l.hR.some(u=>u===(0,p.iw)(t))?`format ${(0,p.
iw)(t)}`:(0,y.k)(t,r),i=c?`Did you mean --${c}?`:"review-loop --help lists them all.";throw new f.yo(`There is no flag ${t.slice(0,32)}. ${i}`)}n(o,"lookUp");function d(t,a){const r=a.shift();if(r===void 0||/^--[a-z]/.test(r))throw new f.yo(
`--${t} needs a value after it.`);return r}n(d,"nextValue");function s(t,a,r){const i=a??((t==="fix"?/^(true|false|off|patch|push)$/i:/^(true|false)$/i).test(r[0]??"")?r.shift():"true"),u=p.zM.safeParse(t==="fix"&&i==="patch"?!0:i);if(u.success)
return u.data;throw new f.yo(t==="fix"?"--fix takes no value: the command commits its fixes and never pushes. fix: push is for the Action.":`--${t}: ${u.error.issues[0]?.message}`)}n(s,"switchValue")}),87911:((D,g,e)=>{e.d(g,{B:n(()=>M,"B"),
z:n(()=>P,"z")});var f=e(19576),y=e(60776);const p=100,R=30,h=`Reviews a change with a model, and blocks it only on findings that survive verification.

Usage:
  review-loop [BASE..HEAD] [flags]    Review from the merge base. With no range: this branch
                                      and its uncommitted work.
  review-loop init                    Write the GitHub workflow and a settings file.
  review-loop doctor                  Check git, the base, the settings, the key and the models.
  review-loop eval CASES.jsonl        Score the reviewer on labelled changes. See eval --help.

Examples:
  review-loop --staged --fail-on P1
  review-loop main..feature --format json > review.json
  review-loop --paths src/auth --lanes security
  review-loop --dry-run
  review-loop --model none
  review-loop --pr 42 --post
  review-loop --fix --test-command "npm test"`,l=`Exit codes:
  0 pass, 1 blocked, 2 bad usage or settings, 3 incomplete`;function P(o){return Object.entries(o).map(([d,{value:s,help:t}])=>m(d,s,t))}n(P,"optionRows");function M(){const o=P(y.lw),d=(0,f.T)("command").filter(({name:s})=>!(s in y.lw));return`${[
h,["Flags:",...o].join(`
`),["Settings, which beat .github/review-loop.yml on the base branch:",...d.filter(({inFile:s})=>s).map(w)].join(`
`),["Settings that the file can't hold:",...d.filter(({inFile:s})=>!s).map(w)].join(`
`),l].join(`

`)}
`}n(M,"helpText");const E={array:"LIST",integer:"N",number:"N",string:"TEXT",object:"MAP"};function w({name:o,help:d,schema:s}){const t=s.type==="boolean"?"":(0,f.l)(s.default),a=[d.replaceAll("`",""),t&&`Default: ${t}.`];return m(o,s.enum?
"WORD":E[String(s.type)],a.filter(Boolean).join(" "))}n(w,"settingRow");function m(o,d,s){const t=s.match(new RegExp(`\\S.{0,${p-R-1}}(?= |$)`,"g"))??[];return`  --${o} ${d??""}`.padEnd(R)+t.join(`
${" ".repeat(R)}`)}n(m,"row")}),95230:((D,g,e)=>{e.d(g,{r:n(()=>P,"r")});var f=e(74296),y=e(63449),p=e(32085),R=e(14101),h=e(95377),l=e(60776);function P(o,d){const s=(0,h.yM)(o,l.lw),{flags:t,operands:a}=s,r=n(O=>t.get(O)?.[0]==="true","is\
On");if(r("help")||a[0]==="help")return{command:"help"};if(r("version"))return{command:"version"};const c=l.Lo.find(O=>O===a[0])??"review";c!=="review"&&a.shift(),M(c,s);const i=(0,h.ny)(s,d);if(c!=="review")return{command:c,given:i};const u=(0,h.
og)("format",(0,R.Yq)(l.hR,{md:"markdown"}),t.get("format")?.[0]??"text");if(r("dry-run")&&u==="sarif")throw new f.yo("--dry-run has no SARIF. Use --format text or json.");const v=(t.get("apply")??[]).flatMap(O=>O.split(/[\s,]+/)).filter(O=>O!==
"");if(t.has("apply")&&v.length===0)throw new f.yo("--apply needs the id of a flagged finding.");const T=w(s,i),$=["post","upload-sarif"].find(O=>i.values[O]);if($&&T.kind!=="pull-request")throw new f.yo(`--${$} needs a pull request. Add --\
pr NUMBER.`);return{command:c,given:i,scope:T,format:u,dryRun:r("dry-run"),full:r("full"),apply:v}}n(P,"readInvocation");function M(o,{flags:d,operands:s}){const t=l.lw;for(const r of d.keys())if(o==="init"||t[r]?.commands?.includes(o)===!1)
throw new f.yo(`--${r} doesn't apply to ${o==="review"?"a review":o}. Leave it out.`);const a=s[o==="review"?1:0];if(a!==void 0){const r=o==="review"?"Quote a value that has spaces or a *, or put files after --paths.":"Leave it out.";throw new f.
yo(`Unexpected argument ${E(a)}. ${r}`)}}n(M,"checkUsage");function E(o){return/^[\w-]{32,}$/.test(o)?`${o.slice(0,7)}...`:o}n(E,"shown");function w({flags:o,operands:[d]},{values:{base:s,head:t}}){const[a]=o.get("pr")??[],r=o.get("paths"),
c=o.get("staged")?.[0]==="true",i=d===void 0?void 0:m(d),v=[i&&d,t&&"--head",c&&"--staged",r&&"--paths",o.has("pr")&&"--pr"].filter(T=>typeof T=="string");if(v.length>1)throw new f.yo(`Choose one thing to review: ${(0,y.gP)(v)}.`);if(a!==void 0){
if(/^(#?[1-9]\d*|https?:\/\/\S+\/pull\/[1-9]\d*([/?#]\S*)?)$/.test(a))return{kind:"pull-request",pull:a};throw new f.yo("--pr takes a pull request's number, or its address, such as https://github.com/OWNER/REPO/pull/12.")}if(r){if(r.length>
0&&!r.includes(""))return{kind:"paths",paths:r,base:s};throw new f.yo("--paths needs files or folders after it.")}if(c)return{kind:"staged",base:s};if(i?.base&&s&&i.base!==s)throw new f.yo(`${d} names a base already. Leave out --base.`);return i?
{kind:"range",base:i.base??s,head:i.head}:t===void 0?{kind:"branch",base:s}:{kind:"range",base:s,head:t}}n(w,"readScope");function m(o){const d=/^((?:[^.].*?)?(?<!\/))\.\.\.?(?!\/)(.*)$/.exec(o);if(d&&o!=="..")return{base:d[1]||void 0,head:d[2]||
void 0};if(o==="review")throw new f.yo("Reviewing needs no command. Leave out the word review.");const s=(0,p.k)(o,[...l.Lo,"eval","help"]),t=E(o),a=s&&o.length<=s.length+2?`Did you mean review-loop ${s}?`:`For a base, write ${t}..HEAD or -\
-base ${t}. For files, write --paths ${t}.`;throw new f.yo(`${t} is neither a command nor a range. ${a}`)}n(m,"readRange")}),60776:((D,g,e)=>{e.d(g,{Lo:n(()=>f,"Lo"),hR:n(()=>y,"hR"),lw:n(()=>p,"lw")});const f=["init","doctor"],y=["text","m\
arkdown","json","sarif"],p={staged:{commands:["review"],help:"Review what is staged."},paths:{value:"PATH...",repeats:!0,commands:["review"],help:"Review files and folders as they are."},pr:{value:"NUMBER|URL",commands:["review"],help:"Revi\
ew a pull request on GitHub."},format:{value:"FORMAT",commands:["review"],help:"What goes to stdout: text, markdown, json or sarif. Progress goes to stderr."},"dry-run":{commands:["review"],help:"Print the scope, the plan and an estimate, w\
ithout calling a model."},full:{commands:["review"],help:"Read every file again. Open findings are kept."},fix:{commands:["review","doctor"],help:"Fix verified findings, each with a test that fails and then passes."},apply:{value:"ID",repeats:!0,
commands:["review"],help:"Make a fix that was flagged for approval."},help:{help:"Print this help."},version:{help:"Print the version."}}}),12594:((D,g,e)=>{e.d(g,{f:n(()=>P,"f")});var f=e(61381),y=e(51922),p=e(80757),R=e(76248),h=e(23052),
l=e(47632);function P(M,E,w,m){(0,R.O)(m,M,E);const{err:o}=w,d=n(a=>{o.write(`${(0,f.F)(m).plain(a)}
`)},"warn"),s=n(a=>{const r=(0,p.o)(a,m,o);r&&o.write(`${r}
`)},"progress"),t=(0,h.d)(a=>{d(`${a} It did not stop in time, so no report was written.`),process.exit(l.d.incomplete)});return t.limit(M.values.timeout??y.rZ.timeout.parse(void 0)),{...t,given:M,env:E,terminal:w,secrets:m,progress:s,warn:d}}
n(P,"openSession")}),71028:((D,g,e)=>{e.d(g,{j:n(()=>y,"j")});var f=e(74296);function y(h){const l=p(process.stderr,h);return{out:p(process.stdout,h),err:{...l,write:n(P=>l.write(P).catch(()=>{}),"write")}}}n(y,"openTerminal");function p(h,l){
h.on("error",()=>{});let P=!1;return{colour:R(h.isTTY===!0,l),width:h.isTTY&&h.columns>0?h.columns:100,write:n(M=>new Promise((E,w)=>{h.write(M,m=>{P||=["EPIPE","EOF","ECONNRESET","ENOTCONN","EIO"].includes(m?.code??""),m&&!P?w(new f.yo(`Ca\
n't write the output (${m.message}). Send it elsewhere.`)):E()})}),"write")}}n(p,"outputOf");function R(h,l){return l.NO_COLOR?!1:l.FORCE_COLOR?!["0","false"].includes(l.FORCE_COLOR):h&&l.TERM!=="dumb"}n(R,"wantsColour")}),19576:((D,g,e)=>{
e.d(g,{T:n(()=>R,"T"),l:n(()=>h,"l")});var f=e(98439),y=e(63449),p=e(51922);function R(l){const P=(0,p.L6)(l),{properties:M={}}=f.bl(p.dP,{target:"draft-7"});return p.OI.map(E=>{const w={...M[E],default:P[E]},m=w.enum?` One of ${(0,y.gP)(w.
enum.map(String))}.`:"";return{name:E,help:`${w.description}${m}`,inFile:E in p.rZ,schema:w}})}n(R,"describeSettings");function h(l){return Array.isArray(l)?l.join(","):typeof l!="object"||l===null?String(l??""):Object.keys(l).length===0?"":
JSON.stringify(l)}n(h,"spell")})};export{I as id,x as ids,U as modules};
