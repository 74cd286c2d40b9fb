var Yt=Object.defineProperty;var c=(V,C)=>Yt(V,"name",{value:C,configurable:!0});const Kt=808,Qt=[808],zt={35808:((V,C,x)=>{x.d(C,{v:c(()=>Ct,"v")});var A=x(74296),I=x(95278),G=x(61381),X=x(57975),y=x(21366),E=x(58198),N=x(72020);const R=/^\s*(?:not ok\b|(?:--- )?FAIL|ERROR\b|[✖✗×●] |E {3}|panic\b|Traceback\b)|\w(?:Error|Exception):/,
L=20;function U(e,t){return(0,E.dK)(e,(0,X.stripVTControlCharacters)(t).trim())}c(U,"cleanOutput");function M(e,t){if(e.length<=t)return e;const s=(0,N.uz)(e).map(r=>(0,y.$Q)(r,Math.min(400,t/2))),i=s.flatMap((r,d)=>R.test(r)?Array.from({length:L},
(a,f)=>d+f):[]),n=new Set;let o=t;for(const r of new Set([...i,...[...s.keys()].reverse()])){const d=s[r];if(d!==void 0){if(o-=d.length+1,o<0)break;n.add(r)}}return s.flatMap((r,d)=>n.has(d)?[r]:d===0||n.has(d-1)?["[\u2026]"]:[]).join(`
`)}c(M,"excerpt");const Y=12e3;function H(e){const t=(0,G.F)(e),s=[()=>"# Fix log"],i=c((n,o,r)=>{s.push(()=>`**${t.line(n)}**

${t.fence(o,r)}`)},"fenced");return{round:c(n=>s.push(()=>`## Round ${n}`),"round"),finding:c(({priority:n,title:o,path:r,line:d,id:a})=>s.push(()=>`### ${n}: ${t.line(o)}

${t.code(`${r}:${d}`)} \xB7 ${t.code(a)}`),"finding"),say:c(n=>s.push(()=>t.prose(n)),"say"),diff:c((n,o)=>i(n,o,"diff"),"diff"),command:c((n,{end:o,output:r,milliseconds:d})=>i(`Ran ${n}: ${o} (${(d/1e3).toFixed(1)} s)`,M(r,Y),"text"),"com\
mand"),end:c(n=>`${[...s.map(o=>o()),"## Exit",t.prose(n)].join(`

`)}
`,"end")}}c(H,"createLog");async function Z(e,t){let s="";for(const n of[3,1,0]){const o=await e.patch(n),r=(0,N.a9)(o);if(s=await(0,E.dK)(t,r,"fixes.patch"),s!==r)continue;return{patch:o,note:n===0?"fixes.patch has no context, because a se\
cret is next to a fix. Use `git apply --unidiff-zero`.":void 0}}return{patch:Buffer.from(s),note:"A fix changes a line that holds a secret, so fixes.patch is redacted and that part won't apply."}}c(Z,"safePatch");var K=x(56508),Q=x(5410);function q(e,t){
let s,i=!1;const n=c(async()=>{s??=e.beforeSpending?.(),await s},"beforeSpending"),o=c(a=>({...a,async call(f,p){const h=await n().catch(A.bD);if(h!==void 0)return{ok:!1,cause:"setup",reason:h};const u=await a.call(f,p);return i||=!u.ok&&u.
cause==="budget",u}}),"watched"),r="unavailable"in t.caller?t:{...t,caller:o(t.caller)},d={...e,beforeSpending:n,extraLanes:[...new Set([...e.extraLanes??[],"simplify"])]};return{engine:r,outOfMoney:c(()=>i,"outOfMoney"),first:c(()=>(0,K.review)(
d,r),"first"),async afresh({head:a,committed:f},p){const{base:h,policy:u,paths:l}=d.change,m=await(0,Q.p)(r.repo,{base:h,policy:u,paths:l,head:a,uncommitted:!f},d.settings),g=new Set(d.change.files.map(({path:P})=>P)),w=new Set((await r.repo.
diff(d.change.head,a)).map(({path:P})=>P)),v=m.files.filter(({path:P})=>g.has(P)||w.has(P)),$=p.review.findings.flatMap(({id:P,dismissal:Re})=>Re?[{id:P,...Re}]:[]),S={...d,change:{...m,files:v},dismissals:$,earlier:void 0,override:void 0},
W=await(0,K.review)(S,r),{spend:re,granted:Wt,pushed:Xt}=p.receipt;return{review:W.review,receipt:{...W.receipt,spend:re,granted:Wt,pushed:Xt}}}}}c(q,"reviewsOf");var B=x(3014),F=x(70316),Le=x(94112),k=x(98012),Pe=x(63401),Ie=x(4573);function Ne(e,t){
const s=[];for(const i of new Set(e.map(n=>n.path))){let n;try{n=t(i)}catch(f){if(f instanceof A.yo)return{fault:"irregular",path:i};throw f}if(n&&(0,N.P$)(n)!=="8-bit")return{fault:"encoding",path:i};const o=!n||(0,Ie.isUtf8)(n)?"utf8":"la\
tin1",r=n&&Buffer.from(n).toString(o);let d=r;for(const f of e.filter(p=>p.path===i)){const p=Me(d,f);if(typeof p=="string")return{fault:p,path:i};d=p.text}if(d===void 0||d===r)continue;const a=Buffer.from(d,o);if(a.toString(o)!==d)return{fault:"\
encoding",path:i};s.push({path:i,bytes:a,before:r,after:d})}return{files:s}}c(Ne,"applyEdits");function Me(e,t){if(t.replace.includes(E.XF)&&!e?.includes(E.XF))return"redacted";if(t.find==="")return e?"exists":{text:t.replace};if(e===void 0)
return"absent";const[s,i,n]=[_(e),_(t.find),_(t.replace)],o=s.indexOf(i);if(o===-1)return"no-match";if(s.includes(i,o+1))return"many-matches";const[r,d]=[ae(e,o),ae(e,o+i.length)],a=e.includes(`
`,r)?e.indexOf(`
`,r):e.lastIndexOf(`
`),f=e[a-1]==="\r"?`\r
`:`
`;return{text:e.slice(0,r)+n.replaceAll(`
`,f)+e.slice(d)}}c(Me,"applyEdit");function _(e){return e.replaceAll(`\r
`,`
`)}c(_,"withLf");function ae(e,t){let s=t;for(let i=e.indexOf(`\r
`);i!==-1&&i<s;i=e.indexOf(`\r
`,i+2))s++;return s}c(ae,"offsetIn");var j=x(56107);const Fe=["workflow","manifest","lock","instructions","env","vendored","generated"],Ce=/^$|[. ]$|[\\:\p{C}]|^\.git$|~\d|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/iu,Ue=/^\.github\/review-loop(?:\.ya?ml$|\/)|(?:^|\/)(?:\.git(?:attributes|modules|ignore)|codeowners)$/i;
function Be(e,{change:t,settings:s,tree:i}){const n=e.split("/");if(n.some(a=>Ce.test(a)))return"outside";if(Ue.test(e)||De(e,s))return"settings";if((0,j.jN)(s["fix-ignore"])(e)||(0,j.jN)(s.ignore)(e))return"ignored";if(n.some((a,f)=>f>0&&i.
has(n.slice(0,f).join("/")))||i.get(e)?.mode.startsWith("100")===!1)return"irregular";if(/^\.github\/workflows\//i.test(e))return"role-workflow";const r=[(0,j.Xi)(e),t.files.find(a=>a.path===e)?.role],d=Fe.find(a=>r.includes(a));return d&&`\
role-${d}`}c(Be,"pathFault");function De(e,{config:t}){if(t===void 0)return!1;const s=`/${t.replaceAll("\\","/").replace(/^(?:\.\.?\/)+/,"")}`;return s.endsWith(`/${e}`)||`/${e}`.endsWith(s)}c(De,"isConfig");function D(e){return(0,j.MQ)(e)&&
(0,j.Xi)(e)==="test"}c(D,"isTest");function Je(e){return D(e)||(0,j.Xi)(e)==="config"||/\.(?:conf|config|setup)\.[^/]+$/.test(e)}c(Je,"shapesTheProof");var We=x(66765),Xe=x(97064);const ce=/\bexport\s+(?:type\s+)?\{[^}]*\}|\bexports\s*=\s*\{[\w\s$,:]*\}/g,
Ye=/\b(?:export\s+default\s+|exports(?:\.[\w$]+)?\s*=\s*)[\w$]+\s*;?$/gm,He=/^export \*.* from ["'](.*)["']/gm,Ke=/^export default (?:async )?(?:function\*? ?)?\(.*/gm;async function Qe(e,{path:t,before:s,after:i}){const[n,o]=await Promise.
all([fe(e,t,s),fe(e,t,i)]),r=new Set(o.map(de));return n.find(d=>!r.has(de(d)))?.[0]}c(Qe,"changedSignature");function de([e,t]){return`${e} ${t.replace(/\s+/g,"").replace(/[,;](?=[)\]}]|$)/g,"")}`}c(de,"spelling");async function fe(e,t,s){
const i=(0,We.E3)(t),{family:n}=i;if(n===void 0)return[];const o=me(i),r=(0,N.uz)(Ve(s,i)),d=await e.definitions((0,j.eX)(t)??"",s)??(0,Xe.by)(r),a=n==="javascript"?r.join(`
`):"",f=c((u,l=a)=>l.match(u)??[],"all"),p=new Set([...f(ce),...f(Ye)].flatMap(u=>f(/[\w$]+/g,u))),h={family:n,string:o,lines:r,definitions:d,listed:p};return[...d.filter(u=>ue(u,h)).map(u=>ze(u,h)),...f(ce).flatMap(u=>f(/[\w$]+(?=\s*[,}])/g,
u).map(l=>[l,""])),...[...a.matchAll(He)].map(([u,l=""])=>[l,u]),...f(Ke).map(u=>["default",le(u,0,["=>"],h)])]}c(fe,"surfaceOf");function ue(e,t){const{name:s}=e,i=pe(e,t);if(i&&!ue(i,t))return!1;const[n=""]=ee(e,t).split(he(s),1);return t.
family==="go"?new RegExp("^\\p{Lu}","u").test(s):t.family==="rust"?/\b(?:pub|impl)\b/.test(n)||/\b(?:trait|enum|for)\b/.test(i?ee(i,t):""):t.family==="javascript"&&!i?/\bexports?\b/.test(n)||s==="exports"||t.listed.has(s):t.family==="c"&&/\bstatic\b/.
test(n)?!1:!/^_(?!_\w+__$)/.test(s)&&!/\b(?:private|fileprivate|defp|local)\b|#$/.test(n)}c(ue,"isExported");function ze(e,t){const{name:s,kind:i,owner:n,line:o,endLine:r}=e,d=n?`${n}.${s}`:s,a=ee(e,t);if(i==="type"&&/\b(?:interface|enum|type)\s/.
test(a)&&!/\bstruct\b/.test(a))return[d,t.lines.slice(o-1,r).join(`
`)];let f=[t.family==="python"?":":"=>"];return i==="value"&&(f=pe(e,t)?.kind==="value"?["=",":"]:["="]),[d,le(a,Math.max(0,a.search(he(s))),f,t)]}c(ze,"declared");function le(e,t,s,{string:i}){const n=new RegExp(`${i}|=>|[()[\\]{}=:]`,"g");
let o=0,r=!1,d=e.length;for(const{0:a,index:f}of e.slice(t).matchAll(n)){if(o===0&&(s.includes(a)||a==="="&&r))return e.slice(0,t+f);o===0&&a==="{"&&(d=t+f),"([{".includes(a)&&o++,")]}".includes(a)&&o--,r||=a===")"}return e.slice(0,d)}c(le,
"beforeBody");function pe(e,{definitions:t}){return t.slice(0,t.indexOf(e)).findLast(({name:s,endLine:i})=>s===e.owner&&i>=e.endLine)}c(pe,"outerOf");function ee({line:e,bodyLine:t},{lines:s}){return s.slice(e-1,t).join(`
`)}c(ee,"headerOf");function he(e){return new RegExp(`(?<![\\w$])${e.replaceAll("$","\\$")}(?![\\w$])`)}c(he,"wordPattern");function me({characterQuotes:e}){const t=e?/'\\?.'/:/'(?:\\.|[^'\\\n])*'/;return`${/"(?:\\.|[^"\\\n])*"|`[^`]*`/.source}\
|${t.source}`}c(me,"stringPattern");function Ve(e,t){const s=t.hashComments?"#.*":String.raw`\/\/.*|\/\*[^]*?\*\/`,i=c((n,o)=>o??n.replace(/.+/g,""),"blank");return e.replace(new RegExp(`(${me(t)})|${s}`,"g"),i)}c(Ve,"withoutComments");const O={
files:5,lines:50,cases:5,testLines:100},ge=/(?<![\w.$])(?:test|it|specify)(?:\.\w+)?[\s(]\s*["'`]|\b(?:def|function|func)\s+[tT]est\w*\s*\(|@(?:Parameterized)?Test\b|#\[(?:\w+::)?test\]|\[(?:Fact|Theory|Test|TestMethod)\]|^TEST(?:_[FP]|_CASE)?\(/gm;
function Ge({category:e,path:t},s){return s==="test-only"?e==="testing"?s:"test-first":["correctness","security","access","resilience"].includes(e)&&!D(t)?"test-first":s}c(Ge,"strategyFor");function Ze(e,t){const s=xe(e,t);if(!("files"in s))
return s;const[i,n]=s.files,o=s.files.find(({path:h})=>!D(h));if(o)return T(t,"failed","not-a-test",o);if(!i||n)return T(t,"failed","one-test-file");if(t.approved)return s;const{before:r="",after:d}=i;if(!qe(r,d))return T(t,"limit","alters-\
tests",i);const a=(d.match(ge)?.length??0)-(r.match(ge)?.length??0),f=t.strategy==="test-only"?O.cases:1;if(a>f)return T(t,"limit","many-cases",{count:a,most:f});const p=ye(i);return p>O.testLines?T(t,"limit","many-lines",{count:p,most:O.testLines}):
s}c(Ze,"judgeTest");async function we(e,t,s){if(s!==void 0&&e.some(({path:a})=>$e(a)===s))return T(t,"failed","locked",{path:s});const i=xe(e,t);if(!("files"in i)||t.approved)return i;const{files:n}=i,o=n.find(({before:a})=>a===void 0);if(o)
return T(t,"limit","new-file",o);const r=n.find(({path:a})=>Je(a)&&a!==t.finding.path);if(r)return T(t,"limit","harness",r);if(n.length>O.files)return T(t,"limit","many-files",{count:n.length,most:O.files});const d=n.reduce((a,f)=>a+ye(f),0);
if(d>O.lines)return T(t,"limit","many-lines",{count:d,most:O.lines});for(const{path:a,before:f="",after:p}of n.filter(h=>!D(h.path))){const h=await Qe(t.parser,{path:a,before:f,after:p});if(h!==void 0)return T(t,"limit","signature",{path:a,
name:h})}return i}c(we,"judgeFix");function xe(e,t){const s=e.map(o=>({...o,path:$e(o.path)}));for(const{path:o}of s){const r=Be(o,t);if(r)return T(t,"forbidden",r,{path:o})}let i;const n=Ne(s,o=>{const r=t.read(o);return r&&!t.tree.has(o)&&
(i??=o),r});return i!==void 0?T(t,"forbidden","untracked",{path:i}):"fault"in n?T(t,n.fault==="irregular"?"forbidden":"failed",n.fault,n):n.files.length>0?n:T(t,"failed","no-change")}c(xe,"resolve");function T({prompts:e},t,s,{path:i="",name:n="",
count:o=0,most:r=0}={}){return{kind:t,reason:(0,k.J)(e,`fix/faults#${s}`,{path:(0,y.me)(i),name:n,count:o,most:r})}}c(T,"breach");function $e(e){return e.replace(/^(?:\.\/)+/,"")}c($e,"tidy");function ye({before:e="",after:t}){return(0,Pe.Pp)(
e,t).reduce((s,i)=>s+(i.added||i.removed?i.count:0),0)}c(ye,"changedLines");function qe(e,t){const s=c(n=>n.match(/\w+|\S/g)??[],"tokens"),i=s(e);return s(t).reduce((n,o)=>n+ +(o===i[n]),0)===i.length}c(qe,"onlyAdds");const J=6e4,_e=800,ve={
kind:"untestable",reason:"There is no `test-command`, so no test can prove this fix."};function et(e,t,s,i){const{"test-command":n,"lint-command":o}=t,r=t["command-timeout"]*6e4,d=n?.includes("{file}")===!0;let a,f=n===void 0?ve:void 0;async function p(l,m,g,w){
s.progress({kind:"message",text:`\u2026 ${l}`});const v=await e.run(m,{file:w,limitMs:g,signal:s.signal}),$={...v,output:await U(s.secrets,v.output)};return i.command(l,$),$}c(p,"run");function h(l,{end:m,output:g},w){if(m==="stopped"){const $=(0,A.
bD)(s.signal.reason);return{kind:"failed",reason:$,stop:{exit:"incomplete",reason:$}}}if(m==="error")return{kind:"failed",reason:`${l} could not be started: ${g}`};if(m==="timeout")return{kind:"failed",reason:`${l} was still running after ${ne(
w)}, and was ended.`};const[v]=e.disturbed();if(v!==void 0)return{kind:"failed",reason:`${v} changed after it was written, so the run proves nothing about the fix.`}}c(h,"mishap");async function u(l,m,g){const w=await p(m,g,r),v={kind:"fail\
ed",reason:te(`${l} failed.`,w)};return{ms:w.milliseconds,hold:h(l,w,r)??(w.end==="passed"?void 0:v)}}return c(u,"demand"),{async ready(){if(n===void 0||a!==void 0)return f;const{ms:l,hold:m}=await u("The suite","the suite, before any fix",
n);return m?.stop?m:m?{kind:"untestable",reason:`Before any fix: ${m.reason}`,stop:{exit:"refused",reason:"The suite isn't green before any fix, so it can prove none. Mend it, `test-command` or `command-timeout`."}}:(a=l,!d&&l>J&&(f={kind:"\
untestable",reason:`The tests take over ${ne(J)}. Put \`{file}\` in \`test-command\` to run one file at a time.`}),f)},async test(l,m){if(n===void 0)return ve;const g=Math.min(r,J+(d?0:a??0)),w=await p(l,n,g,m);return w.end==="timeout"&&(a??
0)>J?(f={kind:"untestable",reason:`${m} takes over ${ne(J)}, too long to prove fixes with.`},f):h(`The test in ${m}`,w,g)??w},async accept(l){if(n!==void 0&&!f&&(d||!l)){const{hold:m}=await u("With the fix, the suite","the suite, with the f\
ix",n);if(m)return m}if(o!==void 0)return(await u("With the fix, `lint-command`","lint-command, with the fix",o)).hold}}}c(et,"createRunner");function te(e,{output:t}){return t===""?e:`${e}

\`\`\`\`
${M(t,_e)}
\`\`\`\``}c(te,"withOutput");function ne(e){return`${Number((e/1e3).toFixed(1))} s`}c(ne,"seconds");var be=x(76760),tt=x(7421),nt=x(79980),st=x(84613),b=x(46843),it=x(73624);const se=b.YOg(b.YjP()).default([]),ot=b.Ikc({proposal:b.YjP(),userSees:b.
YjP().optional(),pros:se,cons:se,recommendation:b.YjP()}),rt=b.k5n(["test-first","structural","test-only"]),at=b.Ikc({reason:b.YjP().default(""),action:b.k5n(["apply","flag"]),strategy:rt.default("test-first"),steps:se,subject:b.YjP().optional(),
dossier:ot.optional()}),ct=b.Ikc({path:b.YjP().min(1),find:b.YjP(),replace:b.YjP()}),dt=b.Ikc({edits:b.YOg(ct),note:b.YjP().optional()}),ft=it.$D.pick({reason:!0,status:!0}),ke=/^(?:(?:apply|skip|apply if .+, else skip.*?) \(confidence: (?:high|medium)\)\W+\w|no strong opinion\W+depends on \S)/is;
function ut(e){if(!e)return!1;const{proposal:t,pros:s,cons:i,recommendation:n}=e;return t.trim()!==""&&s.length>0&&i.length>0&&ke.test(n.trim())}c(ut,"isComplete");function Te(e,t,s,i=[]){const n=s?.recommendation.trim()??"",o=`no strong op\
inion: depends on ${lt[t.kind]}.`,r=ke.test(n)&&t.kind!=="doubted"&&t.kind!=="defect";return{proposal:s?.proposal.trim()||e.correction||e.title,userSees:s?.userSees?.trim()||void 0,pros:s?.pros.length?s.pros:[`It addresses this, at ${e.path}\
:${e.line}: ${e.impact}`],cons:s?.cons.length?s.cons:[`No test has proven it, so code that relies on ${e.path} as it is may break.`],recommendation:r?n:o,toApply:pt(t,`\`${["review-loop",...i,"--apply",e.id].join(" ")}\``)}}c(Te,"dossierOf");
const lt={limit:"whether the benefit is worth a change of this reach",forbidden:"what the owner of that file wants",untestable:"what a test of it would show",failed:"why the attempt failed",doubted:"whether the defect is real, since its tes\
t passed without a fix",defect:"whether the code or the new test has the expected behaviour wrong"};function pt({kind:e},t){switch(e){case"limit":return`With the branch checked out, run ${t} with the same \`test-command\`. The tests must stil\
l pass.`;case"forbidden":return"Make the change by hand. Approval doesn't lift this rule.";case"untestable":return`Set \`test-command\` to one that passes and runs a test file within 60 s, then run ${t}.`;case"failed":return`Read what happe\
ned in fixes.md. Then make the change by hand, or try again with ${t}.`;case"doubted":return`Check the finding against the test in fixes.md. If it is real, try again with ${t}.`;case"defect":return`Read the failing test in fixes.md and corr\
ect the code. Then add the tests with ${t}.`}}c(pt,"toApply");const Se=60,ht=12,mt=12e3;async function gt(e,t,s){const{caller:i,prompts:n,settings:o,progress:r}=e,d=c((u,l)=>({name:u,description:(0,k.J)(n,`fix/tools#${u}`),schema:l}),"tool"),
a={plan:d("submit_plan",at),edits:d("submit_edits",dt),verdict:d("submit_verdict",ft)},f=await Promise.all([wt(e,t,s),xt(e,t)]),p={system:(0,k.J)(n,"fix/system",O),blocks:await Promise.all(f.map(u=>(0,E.dK)(e.secrets,u))),tools:e.tools,results:Object.
values(a)};async function h(u,l){if("unavailable"in i)return{ok:!1,cause:"setup",reason:i.unavailable};const m=`fix:${u}:${t.id}`,g=u==="confirm"?"verify":"review",w=o[u==="confirm"?"verify-model":"fix-model"]??o.model,v=await(0,E.dK)(e.secrets,
l.text);r({kind:"started",name:m});const $=await(0,tt.k)({...l,text:v,step:m,purpose:g,model:w,effort:o.effort,prefix:p},{...e,caller:i});return $.ok&&r({kind:"finished",step:{name:m,status:"done"}}),$}return c(h,"run"),{plan:c(u=>h("plan",
{text:u,result:a.plan,objection:c(async({action:l,dossier:m})=>l==="flag"&&!ut(m)?(0,k.J)(n,"fix/plan#incomplete"):void 0,"objection")}),"plan"),write:c((u,l,m)=>h(u,{text:l,result:a.edits,objection:m}),"write"),confirm:c(u=>h("confirm",{text:u,
result:a.verdict}),"confirm")}}c(gt,"stepsFor");async function wt(e,t,s){const{prompts:i,settings:n}=e,o=c((a,f,p="")=>f?(0,k.J)(i,`fix/context#${a}`,{text:(0,y.TL)((0,y.$Q)(f,mt)),path:p}):"","say"),r=await(0,st.j)(e,[t.path],"");return[(0,k.
J)(i,"fix/context#project"),o("intent",s),o("test-command",n["test-command"])||(0,k.J)(i,"fix/context#no-test-command"),o("lint-command",n["lint-command"]),o("fix-ignore",n["fix-ignore"].join(`
`)),...r.map(({path:a,text:f})=>o("guideline",f,(0,y.me)(a))),o("guidance",n.guidance)].filter(Boolean).join(`

`)}c(wt,"projectBlock");async function xt(e,t){const s=c((f,p)=>(0,k.J)(e.prompts,`fix/context#${f}`,p),"say"),i=(0,y.me)(t.path),{line:n}=(t.evidence[0]&&await(0,B.m5)(e,t.evidence[0]))??t,o=await(0,B.qV)(e,"head",t.path),r=await $t(e,t.path),
d=n+t.endLine-t.line+Se;return[s("finding",{path:i,line:n,side:t.side,priority:t.priority,category:t.category,title:(0,y.TL)(t.title),failurePath:(0,y.TL)(t.failurePath),impact:(0,y.TL)(t.impact),correction:(0,y.TL)(t.correction),evidence:(0,y.
e5)(t.evidence.map(nt.qk))}),t.suggestion!==void 0&&s("suggestion",{text:(0,y.TL)(t.suggestion)}),typeof o!="string"&&s("code",{path:i,total:o.lines.length,text:(0,y.jN)(o.lines,n-Se,d)}),r.length>0?s("tests",{files:(0,y.e5)(r.map(y.me))}):
s("no-tests",{})].filter(Boolean).join(`

`)}c(xt,"findingBlock");async function $t({repo:e,change:t,sources:s},i){const{name:n,dir:o}=be.posix.parse(i),r=o.split("/"),d=c(a=>Number(be.posix.basename(a).includes(n))*10+ +((0,j.eX)(a)===(0,j.eX)(i))*5+a.split("/").filter(f=>r.includes(
f)).length,"nearness");return[...(await e.tree(t.head)).keys()].filter(a=>D(a)&&!s.withholds(a)).map(a=>({test:a,score:d(a)})).sort((a,f)=>f.score-a.score).slice(0,ht).map(({test:a})=>a)}c($t,"testsNear");const yt=12e3;async function vt(e,t,s){
const{session:i,workspace:n,log:o}=e,{prompts:r,change:d}=i;if(t.check!==void 0)return{result:{kind:"forbidden",reason:"A built-in check raised this, and its remedy is a person's to choose."}};const a=await gt(i,t,e.intent),f=(0,y.TL)(s?.proposal??
t.correction),p=s?(0,k.J)(r,"fix/plan#approved",{proposal:f}):"",h=await a.plan(z((0,k.J)(r,"fix/plan#task",O),p));if(!h.ok)return{result:oe(h)};const u=h.value;if(!s&&(u.action==="flag"||t.correction.trim()==="")){const $=u.action==="flag"?
"It calls for a judgement.":"The finding names no correction.";return{plan:u,result:{kind:"limit",reason:u.action==="flag"&&u.reason||$}}}const l=Ge(t,u.strategy),m=u.steps.map(($,S)=>`${S+1}. ${$}`).join(`
`)||t.correction;o.say(`Plan (${l}${s?", approved":""}):

${m}`);const g=await i.repo.tree(d.head),w={...i,tree:g,read:n.read,finding:t,strategy:l,approved:s!==void 0},v=z((0,k.J)(r,"fix/plan#made",{steps:(0,y.TL)(m)}),p);return{plan:u,result:await bt({...e,steps:a,rules:w,brief:v})}}c(vt,"attempt");
async function bt(e){const{strategy:t}=e.rules,s=await e.runner.ready();if(s&&(s.stop||t!=="structural"))return s;const i=await{"test-first":kt,structural:Tt,"test-only":St}[t](e);return"kind"in i?i:await e.runner.accept(i.test!==void 0)??{
...i,strategy:t,untested:s&&!0}}c(bt,"prove");async function kt(e){const{runner:t,session:s}=e,i=await Oe(e,"failing");if("kind"in i)return i;const n=await t.test("the new test, before the fix",i.path);if("kind"in n)return n;if(n.end==="pas\
sed")return{kind:"doubted",reason:`The test written for it in ${i.path} passed with no fix, so the finding may be wrong.`};const o={path:(0,y.me)(i.path),test:(0,y.TL)(i.diff),output:(0,y.TL)(M(n.output,yt))},r=await e.steps.confirm((0,k.J)(
s.prompts,"fix/confirm",o));if(!r.ok)return oe(r);if(e.log.say(`Why it fails (${r.value.status}): ${r.value.reason}`),r.value.status!=="verified")return{kind:"failed",reason:`The new test failed, but not for the claimed reason. ${r.value.reason}`};
const d=(0,k.J)(s.prompts,"fix/edit#behaviour",o),a=await ie(e,"edit",d,p=>we(p,e.rules,i.path));if("kind"in a)return a;const f=await t.test("the new test, with the fix",i.path);return"kind"in f?f:f.end!=="passed"?{kind:"failed",reason:te("\
With the fix, the tests still failed.",f)}:{paths:[...a.paths,i.path],test:i.path}}c(kt,"testFirst");function Tt(e){return ie(e,"edit",(0,k.J)(e.session.prompts,"fix/edit#structure"),t=>we(t,e.rules))}c(Tt,"structural");async function St(e){
const t=await Oe(e,"pinning");if("kind"in t)return t;const s=await e.runner.test("the new tests",t.path);return"kind"in s?s:s.end==="passed"?{paths:[t.path],test:t.path}:{kind:"defect",reason:te("The missing tests fail on the code as it is,\
 which points to a real defect.",s)}}c(St,"testOnly");async function Oe(e,t){const{prompts:s}=e.session,i=z((0,k.J)(s,`fix/test#${t}`,O),(0,k.J)(s,"fix/test#placing")),n=await ie(e,"test",i,async o=>Ze(o,e.rules));return"kind"in n?n:{path:n.
paths[0]??"",diff:n.diff}}c(Oe,"writeTest");async function ie({session:e,steps:t,workspace:s,log:i,brief:n},o,r,d){let a;const f=c(async({edits:g})=>{const w=g.length>0?await d(g):void 0;return a=w&&"kind"in w?w:void 0,a&&(0,k.J)(e.prompts,
"fix/edit#refused",{fault:a.reason})},"objection"),p=await t.write(o,z(n,r),f);if(!p.ok)return oe(p);const{edits:h,note:u=""}=p.value;if(h.length===0)return a??{kind:"failed",reason:`No ${o==="test"?"test":"fix"} was written. ${u}`.trim()};
const l=await d(h);if("kind"in l)return l;try{await s.write(l.files)}catch(g){return{kind:"failed",reason:`The edits could not be written. ${(0,A.bD)(g)}`}}await Promise.all(l.files.map(({path:g,after:w})=>e.secrets.scan(w,g)));const m=await(0,E.
dK)(e.secrets,l.files.map(Ot).join(`
`));return i.diff(o==="test"?"The test":"The fix",m),{paths:l.files.map(({path:g})=>g),diff:m}}c(ie,"write");function Ot({path:e,before:t="",after:s}){const{hunks:i}=(0,Le.YB)(e,e,t,s,"","",{context:5,stripTrailingCr:!0});return[`+++ ${(0,y.
me)(e)}`,...i.flatMap(({newStart:n,lines:o})=>[`@@ +${n} @@`,...o])].join(`
`)}c(Ot,"diffOf");function oe({cause:e,reason:t}){return e==="error"||e==="size"?{kind:"failed",reason:t}:{kind:"failed",reason:t,stop:{exit:e==="budget"?"budget":"incomplete",reason:t}}}c(oe,"holdOf");function z(...e){return e.filter(Boolean).
join(`

`)}c(z,"paragraphs");var Et=x(46532);const Ee=3,jt=2;function At(e){const{review:t,counts:s,rounds:i}=e,[n]=e.halting;if(n){const a=`Fix it by hand, approve it with \`--apply ${n.id}\`, or list P0 in \`fix-priorities\`.`;return{exit:"p0",reason:`\
Fixing stopped for the P0 at ${n.path}:${n.line}. ${a}`}}if(t.gaps.length>0)return e.outOfMoney?{exit:"budget",reason:"Fixing stopped because the money ran out during a review. Raise `max-cost`."}:{exit:"incomplete",reason:"Fixing stopped b\
ecause a review was incomplete."};if(e.returns>=jt)return{exit:"oscillation",reason:"Fixing stopped because fixed findings came back twice."};if(e.candidates.length===0)return je(e.flagged);const o=t.settings["max-rounds"];if(i>=o){const a=i>
s.length-1?", counting the rounds that earlier runs pushed":"";return{exit:"max-rounds",reason:`Fixing stopped at \`max-rounds\` (${o})${a}.`}}const[r=Number.POSITIVE_INFINITY,d=0]=s.length>1?s.slice(-2):[];if(!(d<r))return{exit:"no-progres\
s",reason:`Fixing made no progress: verified findings went from ${r} to ${d}.`}}c(At,"stopAt");function je(e){return{exit:"converged",reason:`Converged: nothing is left to fix${e>0?" without a person":""}.`}}c(je,"converged");async function Rt(e,t,s){
const{engine:i,workspace:n,tally:o,log:r}=e,d=++e.round,a=new Set;r.round(d);for(const f of s){const p={...t.change,head:e.standing.tree},h=(0,F.j)({change:p,settings:t.settings},i),u=e.approvals?.find(({id:S})=>d===1&&S===f.id);r.finding(f);
const[l]=f.evidence;if(!u&&l&&a.has(l.path)&&!await(0,B.m5)(h,l)){r.say("An earlier fix changed this code, so it is left to the next review.");continue}const{plan:m,result:g}=await vt({...e,session:h,intent:t.overview.intent},f,u),w={id:f.id,
round:d,finding:f,at:t.change.head};if("kind"in g){const S=n.restore();if(r.say(`Not fixed. ${g.reason}`),g.stop&&g.kind==="failed")return g.stop;o.flagged.push({...w,reason:g.reason,dossier:Te(f,g,m?.dossier,e.flags)}),o.open=o.open.filter(
({id:re})=>re!==f.id),i.progress({kind:"message",text:`Flagged: ${f.title}`}),(g.kind==="failed"||g.kind==="doubted")&&e.failuresInARow++;const W=g.stop??Lt(e,S);if(W)return W;continue}const v=e.pushedRounds===void 0?void 0:e.pushedRounds+d;
e.standing=await n.keep((0,Et.d)(i.secrets,{finding:f,subject:m?.subject,proof:g,round:v}));const $=e.standing.committed?e.standing.head:void 0;o.applied.push({...w,commit:$,test:g.test,untested:g.untested}),o.open=o.open.filter(({id:S})=>S!==
f.id),e.failuresInARow=0;for(const S of g.paths)a.add(S);r.say(`Fixed${g.untested?", untested":""}${$?`, in commit ${$.slice(0,10)}`:", and left uncommitted"}.`),i.progress({kind:"message",text:`Fixed: ${f.title}`})}}c(Rt,"playRound");function Lt({
failuresInARow:e},t){if(!t)return{exit:"incomplete",reason:"Fixing stopped because someone else changed a file in the middle of a fix."};if(!(e<Ee))return{exit:"failed-fixes",reason:`Fixing stopped after ${Ee} failed fixes in a row.`}}c(Lt,
"stopAfterSetback");async function Pt(e,t,s){const i=new Map;for(const n of new Set(s.map(o=>o.at)))i.set(n,await e.diff(n,t));return({finding:n,at:o},r)=>{if(!(n.path===r.path&&n.side===r.side&&n.category===r.category))return Number.POSITIVE_INFINITY;
const a=n.side==="head"?i.get(o)?.find(({path:h})=>h===n.path):void 0,f=Ae(a?.hunks??[],n.line),p=Math.max(f,Ae(a?.hunks??[],n.endLine+1)-1);return Math.max(0,f-r.endLine,r.line-p)}}c(Pt,"gaugeAt");function Ae(e,t){let s=0;for(const{kind:i,
base:n}of e.flatMap(({lines:o})=>o)){if(n!==void 0&&n>=t)break;s+=+(i==="added")-+(i==="removed")}return t+s}c(Ae,"follow");const It=3;async function Nt(e,t,s,i){const n=t.change.head,o=t.findings.filter(I.p4),r=await Pt(s,n,[...e.applied,...e.
flagged]),d=new Set(e.flagged),a=[];for(const p of o){const h=[...d].find(({id:l})=>l===p.id)??[...d].find(l=>r(l,p)===0&&!o.some(({id:m})=>m===l.id)),u=e.applied.findLast(l=>r(l,p)<=It);if(h){d.delete(h),h.returned&&e.returns++;const l={...h.
dossier,toApply:h.dossier.toApply.replace(h.id,p.id)};Object.assign(h,{finding:p,id:p.id,at:n,dossier:l})}else if(u){e.returns++;const l=`Oscillation: a finding here was fixed in round ${u.round}, and this one came back in its place.`,m=Te(
p,{kind:"limit",reason:l},void 0,i);e.flagged.push({id:p.id,round:e.counts.length,finding:p,reason:l,dossier:m,at:n,returned:!0})}else a.push(p)}const f=t.gaps.length>0?e.open.filter(({id:p})=>!o.some(h=>h.id===p)):[];e.open=[...a,...f],e.counts.
push(o.length)}c(Nt,"takeStock");async function Mt(e,{change:t,settings:s,findings:i},n){const o=[],r=[];for(const{id:d,finding:a}of e){const f=i.find(u=>u.id===d&&(0,I.p4)(u)),p=a?.evidence[0],h=f??(p&&await(0,B.m5)((0,F.j)({change:t,settings:s},
n),p)&&a);h?o.push(h):r.push(d)}return{approved:o,unknown:r}}c(Mt,"findApproved");function Ft({findings:e,settings:t},s,i){const n=t["fix-priorities"],o=c(a=>!i.some(({id:f})=>f===a.id),"unapproved"),r=t.fix==="off"?[]:s.filter(({priority:a})=>n.
includes(a)),d=n.includes("P0")?[]:e.filter(I.p4).filter(({priority:a})=>a==="P0");return{candidates:[...i,...r.filter(o)],halting:d.filter(o)}}c(Ft,"triage");async function Ct(e,t,s){const{workspace:i}=s,n=q(e,t),{engine:o}=n,r=H(o.secrets),
d={...s,engine:o,log:r,runner:et(i,e.settings,o,r),tally:{applied:[],flagged:[],counts:[],returns:0,open:[]},standing:await i.enter(e.change),round:0,failuresInARow:0};try{const a=await n.first(),{last:f,stop:p}=await Ut(d,n,a),{patch:h,note:u}=await Z(
i,o.secrets),l=[...u?[u]:[],...Dt(d,a.review,f.review),...await i.leave()],m=Jt(d,p),g=Object.fromEntries(m.flagged.map(({id:$,dossier:S})=>[$,S.proposal])),w=c(({review:$,receipt:S})=>({review:{...$,fixes:m,spent:"unavailable"in o.caller?[]:
o.caller.spent(),notes:[...$.notes,...l]},receipt:{...S,proposals:{...e.settings.fix==="off"&&a.receipt.proposals,...g}}}),"finished"),v={"fixes.patch":h,"fixes.md":r.end([p.reason,...l].join(`

`))};return{first:w(a),last:w(f),fixes:m,files:v}}finally{await i.leave()}}c(Ct,"reviewAndFix");async function Ut(e,t,s){const{engine:i,tally:n,log:o}=e,{approved:r,unknown:d}=await Mt(e.approvals??[],s.review,i),a=Bt(i,s.review,d);let f=s,
p;for(;;){await Nt(n,f.review,i.repo,e.flags),o.say(`Verified findings in the review of ${f.review.change.head.slice(0,10)}: ${n.counts.at(-1)}.`);const{candidates:h,halting:u}=Ft(f.review,n.open,e.round===0?r:[]),l={...n,review:f.review,candidates:h,
halting:u,flagged:n.flagged.length},m=e.round+(e.pushedRounds??0),g=At({...l,rounds:m,outOfMoney:t.outOfMoney()}),w=(g?.exit==="p0"?g:p)??a??g;if(w)return{last:f,stop:w};const v=n.applied.length;if(p=await Rt(e,f.review,h).catch($=>(e.workspace.
restore(),{exit:"incomplete",reason:`Fixing stopped on an error: ${(0,A.bD)($)}`})),n.applied.length===v){const $={exit:"no-progress",reason:`Fixing made no progress: no fix held in round ${e.round}.`};return{last:f,stop:p??(e.failuresInARow>
0?$:je(n.flagged.length))}}i.progress({kind:"message",text:`Reviewing again after round ${e.round}.`}),f=await t.afresh(e.standing,s)}}c(Ut,"playRounds");function Bt({caller:e},t,s){if("unavailable"in e)return{exit:"refused",reason:`Nothing\
 was fixed: ${e.unavailable}`};if(!(s.length===0||t.gaps.length>0))return{exit:"refused",reason:`Nothing was fixed: this code has no verified finding ${s.join(" or ")}.`}}c(Bt,"refusalOf");function Dt({tally:e},t,s){const i=c(r=>e.applied.some(
({id:d})=>d===r.id),"isFixed"),n=c(({path:r,category:d})=>s.findings.some(a=>a.path===r&&a.category===d),"isSeen"),o=[...t.findings,...e.flagged.map(({finding:r})=>r)].filter(r=>(0,I.Bv)(r,s.settings["fail-on"])&&!i(r)&&!n(r)).map(({id:r,priority:d,
path:a})=>`The last review didn't raise the ${d} in ${a} again (${r}), though it had no fix.`);return[...new Set(o)]}c(Dt,"unseenBlockers");function Jt({tally:e,round:t},s){const i=e.applied.map(({at:r,...d})=>d),n=i.filter(({commit:r})=>r).
length;let o="The fixes are committed, and nothing was pushed.";return i.length===0?o="No file was changed.":n===0?o="The fixes are in the work tree, neither staged nor committed.":n<i.length&&(o="Some fixes are committed, and the others ar\
e in the work tree."),i.some(({untested:r})=>r)&&(o+=" Those marked untested had no usable `test-command` to check them."),{...s,rounds:t,findingsPerRound:e.counts,applied:i,flagged:e.flagged.map(({at:r,returned:d,...a})=>a),remaining:e.open,
delivery:o}}c(Jt,"fixesOf")}),46532:((V,C,x)=>{x.d(C,{d:c(()=>y,"d"),w:c(()=>E,"w")});var A=x(21366),I=x(61381);const G=72,X="Review-Loop-Round";function y(R,{finding:L,subject:U,proof:M,round:Y}){const H=c(F=>(0,I.F)(R).plain(F).replace(/\s+/g,
" ").replace(/\[([^\]]*\b(?:skip|no ci)\b[^\]]*)\]/gi,"($1)").replace(/@(?=\w)|(?:#|\bGH-|\/issues\/)(?=\d)/gi,"$& ").trim(),"inert"),Z=M.strategy==="test-first"?"fix":"tidy",K=H(U?.trim()||L.title).replace(/^(?:fix|tidy): /i,""),Q=c(F=>(H(
F).match(/\S.{0,71}(?= |$)|\S+/g)??[]).join(`
`),"wrapped"),q=[`Review-Loop-Finding: ${L.id}`,...Y===void 0?[]:[`${X}: ${Y}`]];return`${[(0,A.$Q)(`${Z}: ${K}`,G-1),Q((0,A.$Q)(L.failurePath,600)),Q(N(M)),q.join(`
`)].filter(Boolean).join(`

`)}
`}c(y,"commitMessage");function E(R){return Number(new RegExp(`\\n${X}: (\\d+)$`).exec(R.trimEnd())?.[1]??0)}c(E,"roundIn");function N({strategy:R,test:L,untested:U}){return R==="test-first"?`A new test in ${L} failed before this change and\
 passes with it.`:R==="test-only"?`The new tests in ${L} pass on the code as it was.`:U?"Untested: no test was run on this change.":"The suite passes before and after this change."}c(N,"evidenceOf")})};export{Kt as id,Qt as ids,zt as modules};
