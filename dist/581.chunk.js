var L=Object.defineProperty;var n=(D,g)=>L(D,"name",{value:g,configurable:!0});const C=581,I=[581],U={95581:((D,g,e)=>{e.a(D,async(f,v)=>{try{e.r(g);var m=e(85187),w=e(7633),u=e(47632),p=e(87911),O=e(95230),P=e(12594),y=e(71028),E=e(74296),o=e(61381);const{env:d}=process,a=(0,y.j)(d),r=(0,w.g)();async function t(s){if(s[0]===
"eval")return(await e.e(122).then(e.bind(e,37122))).runEval(s.slice(1),d,a,r);const l=(0,O.r)(s,d);if(l.command==="help"||l.command==="version")return await a.out.write(l.command==="help"?(0,p.B)():`${m.rE}
`),u.d.pass;const c=(0,P.f)(l.given,d,a,r);try{return l.command==="init"?await(await Promise.all([e.e(195),e.e(309),e.e(244)]).then(e.bind(e,15244))).init(c):l.command==="doctor"?await(await Promise.all([e.e(195),e.e(277),e.e(309),e.e(591),
e.e(129)]).then(e.bind(e,27129))).doctor(c):await(await Promise.all([e.e(195),e.e(309),e.e(591),e.e(975),e.e(915)]).then(e.bind(e,97915))).runReview(l,c)}catch(R){if(!c.signal.aborted)throw R;return c.warn(c.signal.reason.message),u.d.incomplete}}
n(t,"run");async function i(s){const l=s instanceof E.yo,c=s instanceof Error?s.stack:s,R=l?s.message:`This is a fault in review-loop ${m.rE}. Please report it.
${c}`;return await a.err.write(`${(0,o.F)(r).plain(R)}
`),l?u.d.usage:u.d.incomplete}n(i,"explain"),process.on("uncaughtException",async s=>process.exit(await i(s)));const h=await t(process.argv.slice(2)).catch(i);await a.err.write(""),process.exit(h),v()}catch(d){v(d)}},1)}),47632:((D,g,e)=>{e.
d(g,{d:n(()=>f,"d")});const f={pass:0,blocked:1,usage:2,incomplete:3}}),95377:((D,g,e)=>{e.d(g,{ny:n(()=>E,"ny"),og:n(()=>o,"og"),yM:n(()=>y,"yM")});var f=e(74296),v=e(32085),m=e(14101),w=e(19576),u=e(51860),p=e(60776);const O={"-h":"--help",
"-v":"--version","-V":"--version"};function P(t){const i=Object.entries(t).map(([s,l])=>({...l,name:s})),h=(0,w.T)("command").map(({name:s,schema:{type:l}})=>({name:s,value:l==="boolean"?void 0:"VALUE",repeats:l==="array"||l==="object"}));return[
...i,...h]}n(P,"syntaxes");function y(t,i){const h=P(i),s={flags:new Map,operands:[]},l=[...t];let c=s.operands;for(let R=l.shift();R!==void 0;R=l.shift())if(R==="--")c.push(...l.splice(0));else if(!R.startsWith("-"))c.push(R);else{const[,j="",
M]=/^([^=]*)(?:=(.*))?$/s.exec(O[R]??R)??[],{syntax:$,negated:A}=d(j,h),T=$.repeats&&s.flags.get($.name)||[];s.flags.set($.name,T),c=$.name==="paths"?T:s.operands,$.value===void 0?T.push(String(r($.name,M,l)!==A)):M!==void 0?T.push(M):$.name!==
"paths"&&T.push(a($.name,l))}return s}n(y,"splitWords");function E({flags:t},i){const h=n(s=>{const l=t.get(s)?.join(`
`);return s==="fix"&&l==="true"?"patch":l},"typed");return(0,u.Q)("command",h,i)}n(E,"givenBy");function o(t,i,h){const s=i.safeParse(h);if(!s.success)throw new f.yo(`--${t}: ${s.error.issues[0]?.message}`);return s.data}n(o,"parseFlag");function d(t,i){
for(const c of i){if((0,m.iw)(t)===(0,m.iw)(c.name))return{syntax:c,negated:!1};if(c.value===void 0&&(0,m.iw)(t)===`no${(0,m.iw)(c.name)}`)return{syntax:c,negated:!0}}const h=i.map(({name:c})=>c),s=p.hR.some(c=>c===(0,m.iw)(t))?`format ${(0,m.
iw)(t)}`:(0,v.k)(t,h),l=s?`Did you mean --${s}?`:"review-loop --help lists them all.";throw new f.yo(`There is no flag ${t.slice(0,32)}. ${l}`)}n(d,"lookUp");function a(t,i){const h=i.shift();if(h===void 0||/^--[a-z]/.test(h))throw new f.yo(
`--${t} needs a value after it.`);return h}n(a,"nextValue");function r(t,i,h){const l=i??((t==="fix"?/^(true|false|off|patch|push)$/i:/^(true|false)$/i).test(h[0]??"")?h.shift():"true"),c=m.zM.safeParse(t==="fix"&&l==="patch"?!0:l);if(c.success)
return c.data;throw new f.yo(t==="fix"?"--fix takes no value: the command commits its fixes and never pushes. fix: push is for the Action.":`--${t}: ${c.error.issues[0]?.message}`)}n(r,"switchValue")}),87911:((D,g,e)=>{e.d(g,{B:n(()=>P,"B"),
z:n(()=>O,"z")});var f=e(19576),v=e(60776);const m=100,w=30,u=`Reviews a change with a model, and blocks it only on findings that survive verification.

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
  review-loop --fix --test-command "npm test"`,p=`Exit codes:
  0 pass, 1 blocked, 2 bad usage or settings, 3 incomplete`;function O(d){return Object.entries(d).map(([a,{value:r,help:t}])=>o(a,r,t))}n(O,"optionRows");function P(){const d=O(v.lw),a=(0,f.T)("command").filter(({name:r})=>!(r in v.lw));return`${[
u,["Flags:",...d].join(`
`),["Settings, which beat .github/review-loop.yml on the base branch:",...a.filter(({inFile:r})=>r).map(E)].join(`
`),["Settings that the file can't hold:",...a.filter(({inFile:r})=>!r).map(E)].join(`
`),p].join(`

`)}
`}n(P,"helpText");const y={array:"LIST",integer:"N",number:"N",string:"TEXT",object:"MAP"};function E({name:d,help:a,schema:r}){const t=r.type==="boolean"?"":(0,f.l)(r.default),i=[a.replaceAll("`",""),t&&`Default: ${t}.`];return o(d,r.enum?
"WORD":y[String(r.type)],i.filter(Boolean).join(" "))}n(E,"settingRow");function o(d,a,r){const t=r.match(new RegExp(`\\S.{0,${m-w-1}}(?= |$)`,"g"))??[];return`  --${d} ${a??""}`.padEnd(w)+t.join(`
${" ".repeat(w)}`)}n(o,"row")}),95230:((D,g,e)=>{e.d(g,{r:n(()=>p,"r")});var f=e(74296),v=e(32085),m=e(14101),w=e(95377),u=e(60776);function p(o,d){const a=(0,w.yM)(o,u.lw),{flags:r,operands:t}=a,i=n(M=>r.get(M)?.[0]==="true","isOn");if(i("\
help")||t[0]==="help")return{command:"help"};if(i("version"))return{command:"version"};const h=u.Lo.find(M=>M===t[0])??"review";h!=="review"&&t.shift(),O(h,a);const s=(0,w.ny)(a,d);if(h!=="review")return{command:h,given:s};const l=(0,w.og)(
"format",(0,m.Yq)(u.hR,{md:"markdown"}),r.get("format")?.[0]??"text");if(i("dry-run")&&l==="sarif")throw new f.yo("--dry-run has no SARIF. Use --format text or json.");const c=(r.get("apply")??[]).flatMap(M=>M.split(/[\s,]+/)).filter(M=>M!==
"");if(r.has("apply")&&c.length===0)throw new f.yo("--apply needs the id of a flagged finding.");const R=y(a,s),j=["post","upload-sarif"].find(M=>s.values[M]);if(j&&R.kind!=="pull-request")throw new f.yo(`--${j} needs a pull request. Add --\
pr NUMBER.`);return{command:h,given:s,scope:R,format:l,dryRun:i("dry-run"),full:i("full"),apply:c}}n(p,"readInvocation");function O(o,{flags:d,operands:a}){const r=u.lw;for(const i of d.keys())if(o==="init"||r[i]?.commands?.includes(o)===!1)
throw new f.yo(`--${i} doesn't apply to ${o==="review"?"a review":o}. Leave it out.`);const t=a[o==="review"?1:0];if(t!==void 0){const i=o==="review"?"Quote a value that has spaces or a *, or put files after --paths.":"Leave it out.";throw new f.
yo(`Unexpected argument ${P(t)}. ${i}`)}}n(O,"checkUsage");function P(o){return/^[\w-]{32,}$/.test(o)?`${o.slice(0,7)}...`:o}n(P,"shown");function y({flags:o,operands:[d]},{values:{base:a,head:r}}){const[t]=o.get("pr")??[],i=o.get("paths"),
h=o.get("staged")?.[0]==="true",s=d===void 0?void 0:E(d),c=[s&&d,r&&"--head",h&&"--staged",i&&"--paths",o.has("pr")&&"--pr"].filter(R=>typeof R=="string");if(c.length>1)throw new f.yo(`Choose one thing to review: ${(0,m.gP)(c)}.`);if(t!==void 0){
if(/^(#?[1-9]\d*|https?:\/\/\S+\/pull\/[1-9]\d*([/?#]\S*)?)$/.test(t))return{kind:"pull-request",pull:t};throw new f.yo("--pr takes a pull request's number, or its address, such as https://github.com/OWNER/REPO/pull/12.")}if(i){if(i.length>
0&&!i.includes(""))return{kind:"paths",paths:i,base:a};throw new f.yo("--paths needs files or folders after it.")}if(h)return{kind:"staged",base:a};if(s?.base&&a&&s.base!==a)throw new f.yo(`${d} names a base already. Leave out --base.`);return s?
{kind:"range",base:s.base??a,head:s.head}:r===void 0?{kind:"branch",base:a}:{kind:"range",base:a,head:r}}n(y,"readScope");function E(o){const d=/^((?:[^.].*?)?(?<!\/))\.\.\.?(?!\/)(.*)$/.exec(o);if(d&&o!=="..")return{base:d[1]||void 0,head:d[2]||
void 0};if(o==="review")throw new f.yo("Reviewing needs no command. Leave out the word review.");const a=(0,v.k)(o,[...u.Lo,"eval","help"]),r=P(o),t=a&&o.length<=a.length+2?`Did you mean review-loop ${a}?`:`For a base, write ${r}..HEAD or -\
-base ${r}. For files, write --paths ${r}.`;throw new f.yo(`${r} is neither a command nor a range. ${t}`)}n(E,"readRange")}),60776:((D,g,e)=>{e.d(g,{Lo:n(()=>f,"Lo"),hR:n(()=>v,"hR"),lw:n(()=>m,"lw")});const f=["init","doctor"],v=["text","m\
arkdown","json","sarif"],m={staged:{commands:["review"],help:"Review what is staged."},paths:{value:"PATH...",repeats:!0,commands:["review"],help:"Review files and folders as they are."},pr:{value:"NUMBER|URL",commands:["review"],help:"Revi\
ew a pull request on GitHub."},format:{value:"FORMAT",commands:["review"],help:"What goes to stdout: text, markdown, json or sarif. Progress goes to stderr."},"dry-run":{commands:["review"],help:"Print the scope, the plan and an estimate, w\
ithout calling a model."},full:{commands:["review"],help:"Read every file again. Open findings are kept."},fix:{commands:["review","doctor"],help:"Fix verified findings, each with a test that fails and then passes."},apply:{value:"ID",repeats:!0,
commands:["review"],help:"Make a fix that was flagged for approval."},help:{help:"Print this help."},version:{help:"Print the version."}}}),12594:((D,g,e)=>{e.d(g,{f:n(()=>O,"f")});var f=e(61381),v=e(51922),m=e(80757),w=e(76248),u=e(23052),
p=e(47632);function O(P,y,E,o){(0,w.O)(o,P,y);const{err:d}=E,a=n(i=>{d.write(`${(0,f.F)(o).plain(i)}
`)},"warn"),r=n(i=>{const h=(0,m.o)(i,o,d);h&&d.write(`${h}
`)},"progress"),t=(0,u.d)(i=>{a(`${i} It did not stop in time, so no report was written.`),process.exit(p.d.incomplete)});return t.limit(P.values.timeout??v.rZ.timeout.parse(void 0)),{...t,given:P,env:y,terminal:E,secrets:o,progress:r,warn:a}}
n(O,"openSession")}),71028:((D,g,e)=>{e.d(g,{j:n(()=>v,"j")});var f=e(74296);function v(u){const p=m(process.stderr,u);return{out:m(process.stdout,u),err:{...p,write:n(O=>p.write(O).catch(()=>{}),"write")}}}n(v,"openTerminal");function m(u,p){
u.on("error",()=>{});let O=!1;return{colour:w(u.isTTY===!0,p),width:u.isTTY&&u.columns>0?u.columns:100,write:n(P=>new Promise((y,E)=>{u.write(P,o=>{O||=["EPIPE","EOF","ECONNRESET","ENOTCONN","EIO"].includes(o?.code??""),o&&!O?E(new f.yo(`Ca\
n't write the output (${o.message}). Send it elsewhere.`)):y()})}),"write")}}n(m,"outputOf");function w(u,p){return p.NO_COLOR?!1:p.FORCE_COLOR?!["0","false"].includes(p.FORCE_COLOR):u&&p.TERM!=="dumb"}n(w,"wantsColour")}),19576:((D,g,e)=>{
e.d(g,{T:n(()=>w,"T"),l:n(()=>u,"l")});var f=e(98439),v=e(51922),m=e(14101);function w(p){const O=(0,v.L6)(p),{properties:P={}}=f.bl(v.dP,{target:"draft-7"});return v.OI.map(y=>{const E={...P[y],default:O[y]},o=E.enum?` One of ${(0,m.gP)(E.
enum.map(String))}.`:"";return{name:y,help:`${E.description}${o}`,inFile:y in v.rZ,schema:E}})}n(w,"describeSettings");function u(p){return Array.isArray(p)?p.join(","):typeof p!="object"||p===null?String(p??""):Object.keys(p).length===0?"":
JSON.stringify(p)}n(u,"spell")})};export{C as id,I as ids,U as modules};
