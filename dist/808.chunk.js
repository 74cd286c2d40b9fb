var Vt=Object.defineProperty;var c=(G,U)=>Vt(G,"name",{value:U,configurable:!0});const Zt=808,qt=[808],_t={35808:((G,U,x)=>{x.d(U,{q:c(()=>Me,"q"),v:c(()=>Xt,"v")});var j=x(74296),Z=x(61381),q=x(57975),y=x(21366),A=x(58198),N=x(72020);const _=/^\s*(?:not ok\b|(?:--- )?FAIL|ERROR\b|[✖✗×●] |E {3}|panic\b|Traceback\b)|\w(?:Error|Exception):/,
R=20;function I(e,t){return(0,A.dK)(e,(0,q.stripVTControlCharacters)(t).trim())}c(I,"cleanOutput");function L(e,t){if(e.length<=t)return e;const s=(0,N.uz)(e).map(a=>(0,y.$Q)(a,Math.min(400,t/2))),i=s.flatMap((a,d)=>_.test(a)?Array.from({length:R},
(r,f)=>d+f):[]),n=new Set;let o=t;for(const a of new Set([...i,...[...s.keys()].reverse()])){const d=s[a];if(d!==void 0){if(o-=d.length+1,o<0)break;n.add(a)}}return s.flatMap((a,d)=>n.has(d)?[a]:d===0||n.has(d-1)?["[\u2026]"]:[]).join(`
`)}c(L,"excerpt");const J=12e3;function Y(e){const t=(0,Z.F)(e),s=[()=>"# Fix log"],i=c((n,o,a)=>{s.push(()=>`**${t.line(n)}**

${t.fence(o,a)}`)},"fenced");return{round:c(n=>s.push(()=>`## Round ${n}`),"round"),finding:c(({priority:n,title:o,path:a,line:d,id:r})=>s.push(()=>`### ${n}: ${t.line(o)}

${t.code(`${a}:${d}`)} \xB7 ${t.code(r)}`),"finding"),say:c(n=>s.push(()=>t.prose(n)),"say"),diff:c((n,o)=>i(n,o,"diff"),"diff"),command:c((n,{end:o,output:a,milliseconds:d})=>i(`Ran ${n}: ${o} (${(d/1e3).toFixed(1)} s)`,L(a,J),"text"),"com\
mand"),end:c(n=>`${[...s.map(o=>o()),"## Exit",t.prose(n)].join(`

`)}
`,"end")}}c(Y,"createLog");async function X(e,t){let s="";for(const n of[3,1,0]){const o=await e.patch(n),a=(0,N.a9)(o);if(s=await(0,A.dK)(t,a,"fixes.patch"),s!==a)continue;return{patch:o,note:n===0?"fixes.patch has no context, because a se\
cret is next to a fix. Use `git apply --unidiff-zero`.":void 0}}return{patch:Buffer.from(s),note:"A fix changes a line that holds a secret, so fixes.patch is redacted and that part won't apply."}}c(X,"safePatch");var P=x(95278),H=x(41060),K=x(
5410);function ee(e,t){let s,i=!1;const n=new Map,o=c(async()=>{s??=e.beforeSpending?.(),await s},"beforeSpending"),a=c(f=>({...f,async call(l,m){const u=await o().catch(j.bD);if(u!==void 0)return{ok:!1,cause:"setup",reason:u};const p=await f.
call(l,m);return i||=!p.ok&&p.cause==="budget",p}}),"watched"),d="unavailable"in t.caller?t:{...t,caller:a(t.caller)},r={...e,beforeSpending:o,extraLanes:[...new Set([...e.extraLanes??[],"simplify"])]};return{engine:d,outOfMoney:c(()=>i,"ou\
tOfMoney"),first:c(()=>(0,H.review)(r,d),"first"),async afresh({head:f,committed:l},m,u){const{base:p,policy:h,paths:g}=r.change,w=await(0,K.p)(d.repo,{base:p,policy:h,paths:g,head:f,uncommitted:!l},r.settings),b=new Set(r.change.files.map(
({path:O})=>O)),[$,v]=await Promise.all([d.repo.tree(r.change.head),d.repo.tree(f)]),V=w.files.filter(({path:O})=>b.has(O)||$.get(O)?.blob!==v.get(O)?.blob);for(const{id:O,dismissal:Fe}of m.review.findings)Fe&&n.set(O,{id:O,...Fe});const de=m.
receipt.findings.filter(O=>(0,P.Bv)(O,r.settings["fail-on"])&&!O.check&&!u.includes(O.id)),zt={earlier:{...m.receipt,findings:de},dismissals:[...n.values()]};return(0,H.review)({...r,...zt,change:{...w,files:V},full:!0,override:void 0},d)}}}
c(ee,"reviewsOf");var D=x(3014),M=x(9523),Ce=x(94112),T=x(98012),Ue=x(63401),ue=x(66765),De=x(4573);function We(e,t){const s=[];for(const i of new Set(e.map(n=>n.path))){let n;try{n=t(i)}catch(f){if(f instanceof j.yo)return{fault:"irregular",
path:i};throw f}if(n&&(0,N.P$)(n)!=="8-bit")return{fault:"encoding",path:i};const o=!n||(0,De.isUtf8)(n)?"utf8":"latin1",a=n&&Buffer.from(n).toString(o);let d=a;for(const f of e.filter(l=>l.path===i)){const l=Be(d,f);if(typeof l=="string")return{
fault:l,path:i};d=l.text}if(d===void 0||d===a)continue;const r=Buffer.from(d,o);if(r.toString(o)!==d)return{fault:"encoding",path:i};s.push({path:i,bytes:r,replaces:n,before:a,after:d})}return{files:s}}c(We,"applyEdits");function Be(e,t){if(t.
replace.includes(A.XF)&&!e?.includes(A.XF))return"redacted";if(t.find==="")return e?"exists":{text:t.replace};if(e===void 0)return"absent";const[s,i,n]=[te(e),te(t.find),te(t.replace)],o=s.indexOf(i);if(o===-1)return"no-match";if(s.includes(
i,o+1))return"many-matches";const[a,d]=[le(e,o),le(e,o+i.length)],r=e.includes(`
`,a)?e.indexOf(`
`,a):e.lastIndexOf(`
`),f=e[r-1]==="\r"?`\r
`:`
`;return{text:e.slice(0,a)+n.replaceAll(`
`,f)+e.slice(d)}}c(Be,"applyEdit");function te(e){return e.replaceAll(`\r
`,`
`)}c(te,"withLf");function le(e,t){let s=t;for(let i=e.indexOf(`\r
`);i!==-1&&i<s;i=e.indexOf(`\r
`,i+2))s++;return s}c(le,"offsetIn");var F=x(56107);const Je=["workflow","manifest","lock","instructions","env","vendored","generated"],Ye=/^$|[. ]$|[\\:\p{C}]|^\.git$|~\d|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/iu,Xe=/^\.github\/review-loop(?:\.ya?ml$|\/)|(?:^|\/)(?:\.git(?:attributes|modules|ignore)|codeowners)$/i;
function He(e,{change:t,settings:s,tree:i}){const n=e.split("/");if(n.some(r=>Ye.test(r)))return"outside";if(Xe.test(e)||Ke(e,s))return"settings";if((0,F.jN)(s["fix-ignore"])(e)||(0,F.jN)(s.ignore)(e))return"ignored";if(n.some((r,f)=>f>0&&i.
has(n.slice(0,f).join("/")))||i.get(e)?.mode.startsWith("100")===!1)return"irregular";if(/^\.github\/workflows\//i.test(e))return"role-workflow";const a=[(0,F.Xi)(e),t.files.find(r=>r.path===e)?.role],d=Je.find(r=>a.includes(r));return d&&`\
role-${d}`}c(He,"pathFault");function Ke(e,{config:t}){if(t===void 0)return!1;const s=`/${t.replaceAll("\\","/").replace(/^(?:\.\.?\/)+/,"")}`;return s.endsWith(`/${e}`)||`/${e}`.endsWith(s)}c(Ke,"isConfig");function W(e){return(0,F.MQ)(e)&&
(0,F.Xi)(e)==="test"}c(W,"isTest");function Qe(e){return W(e)||(0,F.Xi)(e)==="config"||/\.(?:conf|config|setup)\.[^/]+$/.test(e)}c(Qe,"shapesTheProof");var ze=x(97064),ne=x(5268);const pe=/\bexport\s+(?:type\s+)?\{[^}]*\}|\bexports\s*=\s*\{[\w\s$,:]*\}/g,
Ve=/\b(?:export\s+default\s+|exports(?:\.[\w$]+)?\s*=\s*)[\w$]+\s*;?$/gm,Ge=/^export \*.* from ["'](.*)["']/gm,Ze=/^export default (?:async )?(?:function\*? ?)?\(.*/gm;async function qe(e,{path:t,before:s,after:i}){const[n,o]=await Promise.
all([me(e,t,s),me(e,t,i)]),a=new Set(o.map(he));return n.find(d=>!a.has(he(d)))?.[0]}c(qe,"changedSignature");function he([e,t]){return`${e} ${t.replace(/\s+/g,"").replace(/[,;](?=[)\]}]|$)/g,"")}`}c(he,"spelling");async function me(e,t,s){
const i=(0,ue.E3)(t),{family:n}=i;if(n===void 0)return[];const o=ye(i),a=(0,N.uz)(ve(s,i)),d=await e.definitions((0,ne.e)(t)??"",s)??(0,ze.by)(a),r=n==="javascript"?a.join(`
`):"",f=c((u,p=r)=>p.match(u)??[],"all"),l=new Set([...f(pe),...f(Ve)].flatMap(u=>f(/[\w$]+/g,u))),m={family:n,string:o,lines:a,definitions:d,listed:l};return[...d.filter(u=>ge(u,m)).map(u=>_e(u,m)),...f(pe).flatMap(u=>f(/[\w$]+(?=\s*[,}])/g,
u).map(p=>[p,""])),...[...r.matchAll(Ge)].map(([u,p=""])=>[p,u]),...f(Ze).map(u=>["default",we(u,0,["=>"],m)])]}c(me,"surfaceOf");function ge(e,t){const{name:s}=e,i=xe(e,t);if(i&&!ge(i,t))return!1;const[n=""]=se(e,t).split($e(s),1);return t.
family==="go"?new RegExp("^\\p{Lu}","u").test(s):t.family==="rust"?/\b(?:pub|impl)\b/.test(n)||/\b(?:trait|enum|for)\b/.test(i?se(i,t):""):t.family==="javascript"&&!i?/\bexports?\b/.test(n)||s==="exports"||t.listed.has(s):t.family==="c"&&/\bstatic\b/.
test(n)?!1:!/^_(?!_\w+__$)/.test(s)&&!/\b(?:private|fileprivate|defp|local)\b|#$/.test(n)}c(ge,"isExported");function _e(e,t){const{name:s,kind:i,owner:n,line:o,endLine:a}=e,d=n?`${n}.${s}`:s,r=se(e,t);if(i==="type"&&/\b(?:interface|enum|type)\s/.
test(r)&&!/\bstruct\b/.test(r))return[d,t.lines.slice(o-1,a).join(`
`)];let f=[t.family==="python"?":":"=>"];return i==="value"&&(f=xe(e,t)?.kind==="value"?["=",":"]:["="]),[d,we(r,Math.max(0,r.search($e(s))),f,t)]}c(_e,"declared");function we(e,t,s,{string:i}){const n=new RegExp(`${i}|=>|[()[\\]{}=:]`,"g");
let o=0,a=!1,d=e.length;for(const{0:r,index:f}of e.slice(t).matchAll(n)){if(o===0&&(s.includes(r)||r==="="&&a))return e.slice(0,t+f);o===0&&r==="{"&&(d=t+f),"([{".includes(r)&&o++,")]}".includes(r)&&o--,a||=r===")"}return e.slice(0,d)}c(we,
"beforeBody");function xe(e,{definitions:t}){return t.slice(0,t.indexOf(e)).findLast(({name:s,endLine:i})=>s===e.owner&&i>=e.endLine)}c(xe,"outerOf");function se({line:e,bodyLine:t},{lines:s}){return s.slice(e-1,t).join(`
`)}c(se,"headerOf");function $e(e){return new RegExp(`(?<![\\w$])${e.replaceAll("$","\\$")}(?![\\w$])`)}c($e,"wordPattern");function ye({characterQuotes:e}){const t=e?/'\\?.'/:/'(?:\\.|[^'\\\n])*'/;return`${/"(?:\\.|[^"\\\n])*"|`[^`]*`/.source}\
|${t.source}`}c(ye,"stringPattern");function ve(e,t){const s=t.hashComments?"#.*":String.raw`\/\/.*|\/\*[^]*?\*\/`,i=c((n,o)=>o??n.replace(/.+/g,""),"blank");return e.replace(new RegExp(`(${ye(t)})|${s}`,"g"),i)}c(ve,"withoutComments");const E={
files:5,lines:50,cases:5,testLines:100},et=/(?<![\w.$])(?:test|it|specify)(?:\.\w+)?[\s(]\s*["'`]|\b(?:def|function|func)\s+[tT]est\w*\s*\(|@(?:Parameterized)?Test\b|#\[(?:\w+::)?test\]|\[(?:Fact|Theory|Test|TestMethod)\]|^TEST(?:_[FP]|_CASE)?\(/gm,
tt=/\b(?:test|it|describe|context|suite|unittest|mark|self|t)\.(?:only|todo|xfail|[sS]kip\w*)\b|(?<![\w.$])[fx](?:it|test|describe)\(|@(?:Ignore|Disabled)\b|#\[ignore\b/g;function nt({category:e,path:t},s){return s==="test-only"?e==="testin\
g"?s:"test-first":["correctness","security","access","resilience"].includes(e)&&!W(t)?"test-first":s}c(nt,"strategyFor");function st(e,t){const s=ke(e,t);if(!("files"in s))return s;const[i,n]=s.files,o=s.files.find(({path:u})=>!W(u));if(o)return S(
t,"failed","not-a-test",o);if(!i||n)return S(t,"failed","one-test-file");if(t.approved)return s;const[a="",d=""]=[i.before??"",i.after].map(u=>ve(u,(0,ue.E3)(i.path))),r=c(u=>(d.match(u)?.length??0)-(a.match(u)?.length??0),"gained");if(!it(
a,d)||r(tt)>0)return S(t,"limit","alters-tests",i);const f=r(et),l=t.strategy==="test-only"?E.cases:1;if(f>l)return S(t,"limit","many-cases",{count:f,most:l});const m=Se(i);return m>E.testLines?S(t,"limit","many-lines",{count:m,most:E.testLines}):
s}c(st,"judgeTest");async function be(e,t,s){if(s!==void 0&&e.some(({path:r})=>Te(r)===s))return S(t,"failed","locked",{path:s});const i=ke(e,t);if(!("files"in i)||t.approved)return i;const{files:n}=i,o=n.find(({before:r})=>r===void 0);if(o)
return S(t,"limit","new-file",o);const a=n.find(({path:r})=>Qe(r)&&r!==t.finding.path);if(a)return S(t,"limit","harness",a);if(n.length>E.files)return S(t,"limit","many-files",{count:n.length,most:E.files});const d=n.reduce((r,f)=>r+Se(f),0);
if(d>E.lines)return S(t,"limit","many-lines",{count:d,most:E.lines});for(const{path:r,before:f="",after:l}of n.filter(m=>!W(m.path))){const m=await qe(t.parser,{path:r,before:f,after:l});if(m!==void 0)return S(t,"limit","signature",{path:r,
name:m})}return i}c(be,"judgeFix");function ke(e,t){const s=e.map(o=>({...o,path:Te(o.path)}));for(const{path:o}of s){const a=He(o,t);if(a)return S(t,"forbidden",a,{path:o})}let i;const n=We(s,o=>{const a=t.read(o);return a&&!t.tree.has(o)&&
(i??=o),a});return i!==void 0?S(t,"forbidden","untracked",{path:i}):"fault"in n?S(t,n.fault==="irregular"?"forbidden":"failed",n.fault,n):n.files.length>0?n:S(t,"failed","no-change")}c(ke,"resolve");function S({prompts:e},t,s,{path:i="",name:n="",
count:o=0,most:a=0}={}){return{kind:t,reason:(0,T.J)(e,`fix/faults#${s}`,{path:(0,y.me)(i),name:n,count:o,most:a})}}c(S,"breach");function Te(e){return e.replace(/^(?:\.\/)+/,"")}c(Te,"tidy");function Se({before:e="",after:t}){return(0,Ue.Pp)(
e,t).reduce((s,i)=>s+(i.added||i.removed?i.count:0),0)}c(Se,"changedLines");function it(e,t){const s=c(n=>n.match(/\w+|\S/g)??[],"tokens"),i=s(e);return s(t).reduce((n,o)=>n+ +(o===i[n]),0)===i.length}c(it,"onlyAdds");const B=6e4,ot=800,Oe={
kind:"untestable",reason:"There is no `test-command`, so no test can prove this fix."};function rt(e,t,s,i){const{"test-command":n,"lint-command":o}=t,a=t["command-timeout"]*6e4,d=n?.includes("{file}")===!0;let r,f=n===void 0?Oe:void 0;async function l(p,h,g,w){
s.progress({kind:"message",text:`\u2026 ${p}`});const b=await e.run(h,{file:w,limitMs:g,signal:s.signal}),$={...b,output:await I(s.secrets,b.output)};return i.command(p,$),$}c(l,"run");function m(p,{end:h,output:g},w){if(h==="stopped"){const $=(0,j.
bD)(s.signal.reason);return{kind:"failed",reason:$,stop:{exit:"incomplete",reason:$}}}if(h==="error")return{kind:"failed",reason:`${p} could not be started: ${g}`};if(h==="timeout")return{kind:"failed",reason:`${p} was still running after ${oe(
w)}, and was ended.`};const[b]=e.disturbed();if(b!==void 0)return{kind:"failed",reason:`${b} changed after it was written, so the run proves nothing about the fix.`}}c(m,"mishap");async function u(p,h,g){const w=await l(h,g,a),b={kind:"fail\
ed",reason:ie(`${p} failed.`,w)};return{ms:w.milliseconds,hold:m(p,w,a)??(w.end==="passed"?void 0:b)}}return c(u,"demand"),{async ready(){if(n===void 0||r!==void 0)return f;const{ms:p,hold:h}=await u("The suite","the suite, before any fix",
n);return h?.stop?h:h?{kind:"untestable",reason:`Before any fix: ${h.reason}`,stop:{exit:"refused",reason:"The suite isn't green before any fix, so it can prove none. Mend it, `test-command` or `command-timeout`."}}:(r=p,!d&&p>B&&(f={kind:"\
untestable",reason:`The tests take over ${oe(B)}. Put \`{file}\` in \`test-command\` to run one file at a time.`}),f)},async test(p,h){if(n===void 0)return Oe;const g=Math.min(a,B+(d?0:r??0)),w=await l(p,n,g,h);return w.end==="timeout"&&(r??
0)>B?(f={kind:"untestable",reason:`${h} takes over ${oe(B)}, too long to prove fixes with.`},f):m(`The test in ${h}`,w,g)??w},async accept(p){if(n!==void 0&&!f&&(d||!p)){const{hold:h}=await u("With the fix, the suite","the suite, with the f\
ix",n);if(h)return h}if(o!==void 0)return(await u("With the fix, `lint-command`","lint-command, with the fix",o)).hold}}}c(rt,"createRunner");function ie(e,{output:t}){return t===""?e:`${e}

\`\`\`\`
${L(t,ot)}
\`\`\`\``}c(ie,"withOutput");function oe(e){return`${Number((e/1e3).toFixed(1))} s`}c(oe,"seconds");var Ee=x(76760),at=x(7421),ct=x(79980),ft=x(84613),k=x(46843),dt=x(73624);function Q(e){return Array.isArray(e)?e.map(Q).join(`
`):re(e)?Object.entries(e).map(([t,s])=>`${t}: ${Q(s)}`).join("; "):String(e??"")}c(Q,"flatten");function re(e){return typeof e=="object"&&e!==null&&!Array.isArray(e)}c(re,"isRecord");const C=k.vkY(Q,k.YjP()),ae=k.vkY(e=>[e].flat().map(Q).filter(
Boolean),k.YOg(k.YjP())),ut=k.Ikc({proposal:C.default(""),userSees:C.optional(),pros:ae.default([]),cons:ae.default([]),recommendation:C.default("")});function lt(e){if(!re(e))return e;const{dossier:t="proposal"in e?e:void 0}=e;return{...e,
dossier:t===void 0||re(t)?t:{proposal:t}}}c(lt,"withDossier");const pt=k.k5n(["test-first","structural","test-only"]),ht=k.vkY(lt,k.Ikc({reason:C.default(""),action:k.k5n(["apply","flag"]),strategy:pt.default("test-first"),steps:ae.default(
[]),subject:C.optional(),dossier:ut.optional()})),mt=k.Ikc({path:k.YjP().min(1),find:k.YjP(),replace:k.YjP()}),gt=k.Ikc({edits:k.YOg(mt),note:k.YjP().optional()}),wt=k.Ikc({reason:C.default(""),status:dt.$D.shape.status}),Ae=/^\W*(?:(?:apply|skip|apply if .+else skip.*?)\W+confidence\W+(?:high|medium)|no strong opinion\W+depends on \S)/is;
function xt(e){if(!e)return!1;const{proposal:t,pros:s,cons:i,recommendation:n}=e;return t.trim()!==""&&s.length>0&&i.length>0&&Ae.test(n)}c(xt,"isComplete");function je(e,t,s,i=[]){const n=s?.recommendation.trim()??"",o=`no strong opinion: \
depends on ${$t[t.kind]}.`,a=Ae.test(n)&&t.kind!=="doubted"&&t.kind!=="defect";return{proposal:s?.proposal.trim()||e.correction||e.title,userSees:s?.userSees?.trim()||void 0,pros:s?.pros.length?s.pros:[`It addresses this, at ${e.path}:${e.line}\
: ${e.impact}`],cons:s?.cons.length?s.cons:[`No test has proven it, so code that relies on ${e.path} as it is may break.`],recommendation:a?n:o,toApply:yt(t,`\`${["review-loop",...i,"--apply",e.id].join(" ")}\``)}}c(je,"dossierOf");const $t={
limit:"whether the benefit is worth a change of this reach",forbidden:"what the owner of that file wants",untestable:"what a test of it would show",failed:"why the attempt failed",doubted:"whether the defect is real, since its test passed w\
ithout a fix",defect:"whether the code or the new test has the expected behaviour wrong"};function yt({kind:e},t){switch(e){case"limit":return`With the branch checked out, run ${t} with the same \`test-command\`. The tests must still pass.`;case"\
forbidden":return"Make the change by hand. Approval doesn't lift this rule.";case"untestable":return`Set \`test-command\` to one that passes and runs a test file within 60 s, then run ${t}.`;case"failed":return`Read what happened in fixes.m\
d. Then make the change by hand, or try again with ${t}.`;case"doubted":return`Check the finding against the test in fixes.md. If it is real, try again with ${t}.`;case"defect":return`Read the failing test in fixes.md and correct the code. \
Then add the tests with ${t}.`}}c(yt,"toApply");const Re=60,vt=12,bt=12e3;async function kt(e,t,s){const{caller:i,prompts:n,settings:o,progress:a}=e,d=c((u,p)=>({name:u,description:(0,T.J)(n,`fix/tools#${u}`),schema:p}),"tool"),r={plan:d("s\
ubmit_plan",ht),edits:d("submit_edits",gt),verdict:d("submit_verdict",wt)},f=await Promise.all([Tt(e,t,s),St(e,t)]),l={system:(0,T.J)(n,"fix/system",E),blocks:await Promise.all(f.map(u=>(0,A.dK)(e.secrets,u))),tools:e.tools,results:Object.values(
r)};async function m(u,p){if("unavailable"in i)return{ok:!1,cause:"setup",reason:i.unavailable};const h=`fix:${u}:${t.id}`,g=u==="confirm"?"verify":"review",w=o[u==="confirm"?"verify-model":"fix-model"]??o.model,b=await(0,A.dK)(e.secrets,p.
text);a({kind:"started",name:h});const $=await(0,at.k)({...p,text:b,step:h,purpose:g,model:w,effort:o.effort,prefix:l},{...e,caller:i});return $.ok&&a({kind:"finished",step:{name:h,status:"done"}}),$}return c(m,"run"),{plan:c(u=>m("plan",{text:u,
result:r.plan,objection:c(async({action:p,dossier:h})=>p==="flag"&&!xt(h)?(0,T.J)(n,"fix/plan#incomplete"):void 0,"objection")}),"plan"),write:c((u,p,h)=>m(u,{text:p,result:r.edits,objection:h}),"write"),confirm:c(u=>m("confirm",{text:u,result:r.
verdict}),"confirm")}}c(kt,"stepsFor");async function Tt(e,t,s){const{prompts:i,settings:n}=e,o=c((r,f,l="")=>f?(0,T.J)(i,`fix/context#${r}`,{text:(0,y.TL)((0,y.$Q)(f,bt)),path:l}):"","say"),a=await(0,ft.j)(e,[t.path],"");return[(0,T.J)(i,"\
fix/context#project"),o("intent",s),o("test-command",n["test-command"])||(0,T.J)(i,"fix/context#no-test-command"),o("lint-command",n["lint-command"]),o("fix-ignore",n["fix-ignore"].join(`
`)),...a.map(({path:r,text:f})=>o("guideline",f,(0,y.me)(r))),o("guidance",n.guidance)].filter(Boolean).join(`

`)}c(Tt,"projectBlock");async function St(e,t){const s=c((f,l)=>(0,T.J)(e.prompts,`fix/context#${f}`,l),"say"),i=(0,y.me)(t.path),{line:n}=(t.evidence[0]&&await(0,D.m5)(e,t.evidence[0]))??t,o=await(0,D.qV)(e,"head",t.path),a=await Ot(e,t.path),
d=n+t.endLine-t.line+Re;return[s("finding",{path:i,line:n,side:t.side,priority:t.priority,category:t.category,title:(0,y.TL)(t.title),failurePath:(0,y.TL)(t.failurePath),impact:(0,y.TL)(t.impact),correction:(0,y.TL)(t.correction),evidence:(0,y.
e5)(t.evidence.map(ct.qk))}),t.suggestion!==void 0&&s("suggestion",{text:(0,y.TL)(t.suggestion)}),typeof o!="string"&&s("code",{path:i,total:o.lines.length,text:(0,y.jN)(o.lines,n-Re,d)}),a.length>0?s("tests",{files:(0,y.e5)(a.map(y.me))}):
s("no-tests",{})].filter(Boolean).join(`

`)}c(St,"findingBlock");async function Ot({repo:e,change:t,sources:s},i){const{name:n,dir:o}=Ee.posix.parse(i),a=o.split("/"),d=c(r=>Number(Ee.posix.basename(r).includes(n))*10+ +((0,ne.e)(r)===(0,ne.e)(i))*5+r.split("/").filter(f=>a.includes(
f)).length,"nearness");return[...(await e.tree(t.head)).keys()].filter(r=>W(r)&&!s.withholds(r)).map(r=>({test:r,score:d(r)})).sort((r,f)=>f.score-r.score).slice(0,vt).map(({test:r})=>r)}c(Ot,"testsNear");const Et=12e3;async function At(e,t,s){
const{session:i,workspace:n,log:o}=e,{prompts:a,change:d}=i;if(t.check!==void 0)return{result:{kind:"forbidden",reason:"A built-in check raised this, and its remedy is a person's to choose."}};const r=await kt(i,t,e.intent),f=(0,y.TL)(s?.proposal??
t.correction),l=s?(0,T.J)(a,"fix/plan#approved",{proposal:f}):"",m=await r.plan(z((0,T.J)(a,"fix/plan#task",E),l));if(!m.ok)return{result:fe(m)};const u=m.value;if(!s&&(u.action==="flag"||t.correction.trim()==="")){const $=u.action==="flag"?
"It calls for a judgement.":"The finding names no correction.";return{plan:u,result:{kind:"limit",reason:u.action==="flag"&&u.reason||$}}}const p=nt(t,u.strategy),h=u.steps.map(($,v)=>`${v+1}. ${$}`).join(`
`)||t.correction;o.say(`Plan (${p}${s?", approved":""}):

${h}`);const g=await i.repo.tree(d.head),w={...i,tree:g,read:n.read,finding:t,strategy:p,approved:s!==void 0},b=z((0,T.J)(a,"fix/plan#made",{steps:(0,y.TL)(h)}),l);return{plan:u,result:await jt({...e,steps:r,rules:w,brief:b})}}c(At,"attempt");
async function jt(e){const{strategy:t}=e.rules,s=await e.runner.ready();if(s&&(s.stop||t!=="structural"))return s;const i=await{"test-first":Rt,structural:It,"test-only":Lt}[t](e);return"kind"in i?i:await e.runner.accept(i.test!==void 0)??{
...i,strategy:t,untested:s&&!0}}c(jt,"prove");async function Rt(e){const{runner:t,session:s}=e,i=await Ie(e,"failing");if("kind"in i)return i;const n=await t.test("the new test, before the fix",i.path);if("kind"in n)return n;if(n.end==="pas\
sed")return{kind:"doubted",reason:`The test written for it in ${i.path} passed with no fix, so the finding may be wrong.`};const o={path:(0,y.me)(i.path),test:(0,y.TL)(i.diff),output:(0,y.TL)(L(n.output,Et))},a=await e.steps.confirm((0,T.J)(
s.prompts,"fix/confirm",o));if(!a.ok)return fe(a);if(e.log.say(`Why it fails (${a.value.status}): ${a.value.reason}`),a.value.status!=="verified")return{kind:"failed",reason:`The new test failed, but not for the claimed reason. ${a.value.reason}`};
const d=(0,T.J)(s.prompts,"fix/edit#behaviour",o),r=await ce(e,"edit",d,l=>be(l,e.rules,i.path));if("kind"in r)return r;const f=await t.test("the new test, with the fix",i.path);return"kind"in f?f:f.end!=="passed"?{kind:"failed",reason:ie("\
With the fix, the tests still failed.",f)}:{paths:[...r.paths,i.path],test:i.path}}c(Rt,"testFirst");function It(e){return ce(e,"edit",(0,T.J)(e.session.prompts,"fix/edit#structure"),t=>be(t,e.rules))}c(It,"structural");async function Lt(e){
const t=await Ie(e,"pinning");if("kind"in t)return t;const s=await e.runner.test("the new tests",t.path);return"kind"in s?s:s.end==="passed"?{paths:[t.path],test:t.path}:{kind:"defect",reason:ie("The missing tests fail on the code as it is,\
 which points to a real defect.",s)}}c(Lt,"testOnly");async function Ie(e,t){const{prompts:s}=e.session,i=z((0,T.J)(s,`fix/test#${t}`,E),(0,T.J)(s,"fix/test#placing")),n=await ce(e,"test",i,async o=>st(o,e.rules));return"kind"in n?n:{path:n.
paths[0]??"",diff:n.diff}}c(Ie,"writeTest");async function ce({session:e,steps:t,workspace:s,log:i,brief:n},o,a,d){let r;const f=c(async({edits:g})=>{const w=g.length>0?await d(g):void 0;return r=w&&"kind"in w?w:void 0,r&&(0,T.J)(e.prompts,
"fix/edit#refused",{fault:r.reason})},"objection"),l=await t.write(o,z(n,a),f);if(!l.ok)return fe(l);const{edits:m,note:u=""}=l.value;if(m.length===0)return r??{kind:"failed",reason:`No ${o==="test"?"test":"fix"} was written. ${u}`.trim()};
const p=await d(m);if("kind"in p)return p;u.trim()&&i.say(`Note on the ${o==="test"?"test":"fix"}: ${u}`);try{await s.write(p.files)}catch(g){return{kind:"failed",reason:`The edits could not be written. ${(0,j.bD)(g)}`}}await Promise.all(p.
files.map(({path:g,after:w})=>e.secrets.scan(w,g)));const h=await(0,A.dK)(e.secrets,p.files.map(Nt).join(`
`));return i.diff(o==="test"?"The test":"The fix",h),{paths:p.files.map(({path:g})=>g),diff:h}}c(ce,"write");function Nt({path:e,before:t="",after:s}){const{hunks:i}=(0,Ce.YB)(e,e,t,s,"","",{context:5,stripTrailingCr:!0});return[`+++ ${(0,y.
me)(e)}`,...i.flatMap(({newStart:n,lines:o})=>[`@@ +${n} @@`,...o])].join(`
`)}c(Nt,"diffOf");function fe({cause:e,reason:t}){return e==="error"||e==="size"?{kind:"failed",reason:t}:{kind:"failed",reason:t,stop:{exit:e==="budget"?"budget":"incomplete",reason:t}}}c(fe,"holdOf");function z(...e){return e.filter(Boolean).
join(`

`)}c(z,"paragraphs");var Pt=x(46532);const Le=3,Mt=2;function Ft(e){const{review:t,counts:s,rounds:i}=e,[n]=e.halting;if(n){const r=`Fix it by hand, approve it with \`--apply ${n.id}\`, or list P0 in \`fix-priorities\`.`;return{exit:"p0",reason:`\
Fixing stopped for the P0 at ${n.path}:${n.line}. ${r}`}}if(t.gaps.length>0)return e.outOfMoney?{exit:"budget",reason:"Fixing stopped because the money ran out during a review. Raise `max-cost`."}:{exit:"incomplete",reason:"Fixing stopped b\
ecause a review was incomplete."};if(e.returns>=Mt)return{exit:"oscillation",reason:"Fixing stopped because fixed findings came back twice."};if(e.candidates.length===0)return Ne(e.flagged);const o=t.settings["max-rounds"];if(i>=o){const r=i>
s.length-1?", counting the rounds that earlier runs pushed":"";return{exit:"max-rounds",reason:`Fixing stopped at \`max-rounds\` (${o})${r}.`}}const[a=Number.POSITIVE_INFINITY,d=0]=s.length>1?s.slice(-2):[];if(!(d<a))return{exit:"no-progres\
s",reason:`Fixing made no progress: verified findings went from ${a} to ${d}.`}}c(Ft,"stopAt");function Ne(e){return{exit:"converged",reason:`Converged: nothing is left to fix${e>0?" without a person":""}.`}}c(Ne,"converged");async function Ct(e,t,s){
const{engine:i,workspace:n,tally:o,log:a}=e,d=++e.round,r=new Set;a.round(d);for(const f of s){const l={...t.change,head:e.standing.tree},m=(0,M.j)({change:l,settings:t.settings},i),u=e.approvals?.find(({id:v})=>d===1&&v===f.id);a.finding(f);
const[p]=f.evidence;if(!u&&p&&r.has(p.path)&&!await(0,D.m5)(m,p)){a.say("An earlier fix changed this code, so it is left to the next review.");continue}const{plan:h,result:g}=await At({...e,session:m,intent:t.overview.intent},f,u),w={id:f.id,
round:d,finding:f,at:t.change.head};if("kind"in g){const v=n.restore();if(a.say(`Not fixed. ${g.reason}`),g.stop&&g.kind==="failed")return g.stop;o.flagged.push({...w,reason:g.reason,dossier:je(f,g,h?.dossier,e.flags)}),o.open=o.open.filter(
({id:de})=>de!==f.id),i.progress({kind:"message",text:`Flagged: ${f.title}`}),(g.kind==="failed"||g.kind==="doubted")&&e.failuresInARow++;const V=g.stop??Ut(e,v);if(V)return V;continue}const b=e.pushedRounds===void 0?void 0:e.pushedRounds+d;
e.standing=await n.keep((0,Pt.d)(i.secrets,{finding:f,subject:h?.subject,proof:g,round:b}));const $=e.standing.committed?e.standing.head:void 0;o.applied.push({...w,commit:$,test:g.test,untested:g.untested}),o.open=o.open.filter(({id:v})=>v!==
f.id),e.failuresInARow=0;for(const v of g.paths)r.add(v);a.say(`Fixed${g.untested?", untested":""}${$?`, in commit ${$.slice(0,10)}`:", and left uncommitted"}.`),i.progress({kind:"message",text:`Fixed: ${f.title}`})}}c(Ct,"playRound");function Ut({
failuresInARow:e},t){if(!t)return{exit:"incomplete",reason:"Fixing stopped because someone else changed a file in the middle of a fix."};if(!(e<Le))return{exit:"failed-fixes",reason:`Fixing stopped after ${Le} failed fixes in a row.`}}c(Ut,
"stopAfterSetback");var Pe=x(39532);async function Dt(e,t,s){const i=new Map;for(const n of new Set(s.map(o=>o.at)))i.set(n,await e.diff(n,t));return({finding:n,at:o},a)=>{if(!(n.path===a.path&&n.side===a.side&&n.category===a.category))return Number.
POSITIVE_INFINITY;const r=n.side==="head"?i.get(o)?.find(({path:m})=>m===n.path):void 0,f=(0,Pe.p)(r?.hunks??[],n.line),l=Math.max(f,(0,Pe.p)(r?.hunks??[],n.endLine+1)-1);return Math.max(0,f-a.endLine,a.line-l)}}c(Dt,"gaugeAt");const Wt=3;async function Bt(e,t,s,i){
const n=t.change.head,o=t.findings.filter(P.p4),a=await Dt(s,n,[...e.applied,...e.flagged]),d=new Set(e.flagged),r=[];for(const l of o){const m=[...d].find(({id:h})=>h===l.id)??[...d].find(h=>a(h,l)===0&&!o.some(({id:g})=>g===h.id)),p=!e.open.
some(({id:h})=>h===l.id)&&e.applied.findLast(h=>a(h,l)<=Wt);if(m){d.delete(m),m.returned&&e.returns++;const h={...m.dossier,toApply:m.dossier.toApply.replace(m.id,l.id)};Object.assign(m,{finding:l,id:l.id,at:n,dossier:h})}else if(p){e.returns++;
const h=`Oscillation: a finding here was fixed in round ${p.round}, and this one came back in its place.`,g=je(l,{kind:"limit",reason:h},void 0,i);e.flagged.push({id:l.id,round:e.counts.length,finding:l,reason:h,dossier:g,at:n,returned:!0})}else
r.push(l)}const f=t.gaps.length>0?e.open.filter(({id:l})=>!o.some(m=>m.id===l)):[];e.open=[...r,...f],e.counts.push(o.length)}c(Bt,"takeStock");async function Jt(e,{change:t,settings:s,findings:i},n){const o=[],a=[];for(const{id:d,finding:r}of e){
const f=i.find(u=>u.id===d&&(0,P.p4)(u)),l=r?.evidence[0],m=f??(l&&await(0,D.m5)((0,M.j)({change:t,settings:s},n),l)&&r);m?o.push(m):a.push(d)}return{approved:o,unknown:a}}c(Jt,"findApproved");function Yt({findings:e,settings:t},s,i){const n=t["\
fix-priorities"],o=c(r=>!i.some(({id:f})=>f===r.id),"unapproved"),a=t.fix==="off"?[]:s.filter(({priority:r})=>n.includes(r)),d=n.includes("P0")?[]:e.filter(P.p4).filter(({priority:r})=>r==="P0");return{candidates:[...i,...a.filter(o)],halting:d.
filter(o)}}c(Yt,"triage");async function Xt(e,t,s){const{workspace:i}=s,n=ee(e,t),{engine:o}=n,a=Y(o.secrets),d={...s,engine:o,log:a,runner:rt(i,e.settings,o,a),tally:{applied:[],flagged:[],counts:[],returns:0,open:[]},standing:await i.enter(
e.change),round:0,failuresInARow:0};try{const r=await n.first(),{last:f,stop:l}=await Ht(d,n,r),{patch:m,note:u}=await X(i,o.secrets),p=[...u?[u]:[],...await i.leave()],h=Qt(d,l),g=Object.fromEntries(h.flagged.map(({id:$,dossier:v})=>[$,v.proposal])),
w=c(({review:$,receipt:v})=>({review:{...$,fixes:h,spent:"unavailable"in o.caller?[]:o.caller.spent(),notes:[...$.notes,...p]},receipt:{...v,proposals:{...e.settings.fix==="off"&&r.receipt.proposals,...g}}}),"finished"),b={"fixes.patch":m,"\
fixes.md":a.end([l.reason,...p].join(`

`))};return{first:w(r),last:w(f),fixes:h,files:b}}finally{await i.leave()}}c(Xt,"reviewAndFix");async function Ht(e,t,s){const{engine:i,tally:n,log:o}=e,{approved:a,unknown:d}=await Jt(e.approvals??[],s.review,i),r=Kt(i,s.review,d);let f=s,
l;for(;;){await Bt(n,f.review,i.repo,e.flags),o.say(`Verified findings in the review of ${f.review.change.head.slice(0,10)}: ${n.counts.at(-1)}.`);const{candidates:m,halting:u}=Yt(f.review,n.open,e.round===0?a:[]),p={...n,review:f.review,candidates:m,
halting:u,flagged:n.flagged.length},h=e.round+(e.pushedRounds??0),g=Ft({...p,rounds:h,outOfMoney:t.outOfMoney()}),w=(g?.exit==="p0"?g:l)??r??g;if(w)return{last:f,stop:w};const b=n.applied.length;l=await Ct(e,f.review,m).catch(v=>(e.workspace.
restore(),{exit:"incomplete",reason:`Fixing stopped on an error: ${(0,j.bD)(v)}`}));const $=n.applied.slice(b).map(({id:v})=>v);if($.length===0){const v={exit:"no-progress",reason:`Fixing made no progress: no fix held in round ${e.round}.`};
return{last:f,stop:l??(e.failuresInARow>0?v:Ne(n.flagged.length))}}i.progress({kind:"message",text:`Reviewing again after round ${e.round}.`}),f=await t.afresh(e.standing,f,$)}}c(Ht,"playRounds");function Kt({caller:e},t,s){if("unavailable"in
e)return{exit:"refused",reason:`Nothing was fixed: ${e.unavailable}`};if(!(s.length===0||t.gaps.length>0))return{exit:"refused",reason:`Nothing was fixed: this code has no verified finding ${s.join(" or ")}.`}}c(Kt,"refusalOf");function Qt({
tally:e,round:t},s){const i=e.applied.map(({at:a,...d})=>d),n=i.filter(({commit:a})=>a).length;let o="The fixes are committed, and nothing was pushed.";return i.length===0?o="No file was changed.":n===0?o="The fixes are in the work tree, ne\
ither staged nor committed.":n<i.length&&(o="Some fixes are committed, and the others are in the work tree."),{...s,rounds:t,findingsPerRound:e.counts,applied:i,flagged:e.flagged.map(({at:a,returned:d,...r})=>r),remaining:e.open,delivery:o+
Me(i)}}c(Qt,"fixesOf");function Me(e){return e.some(({untested:s})=>s)?" Those marked untested had no usable `test-command` to check them.":""}c(Me,"caveatOn")}),46532:((G,U,x)=>{x.d(U,{d:c(()=>A,"d"),w:c(()=>N,"w")});var j=x(21366),Z=x(61381);
const q=72,y="Review-Loop-Round";function A(R,{finding:I,subject:L,proof:J,round:Y}){const X=c(M=>(0,Z.F)(R).plain(M).replace(/\s+/g," ").replace(/\[([^\]]*\b(?:skip|no ci)\b[^\]]*)\]/gi,"($1)").replace(/@(?=\w)|(?:#|\bGH-|\/issues\/)(?=\d)/gi,
"$& ").trim(),"inert"),P=J.strategy==="test-first"?"fix":"tidy",H=X(L?.trim()||I.title).replace(/^(?:fix|tidy): /i,""),K=c(M=>(X(M).match(/\S.{0,71}(?= |$)|\S+/g)??[]).join(`
`),"wrapped"),ee=[`Review-Loop-Finding: ${I.id}`,...Y===void 0?[]:[`${y}: ${Y}`]];return`${[(0,j.$Q)(`${P}: ${H}`,q-1),K((0,j.$Q)(I.failurePath,600)),K(_(J)),ee.join(`
`)].filter(Boolean).join(`

`)}
`}c(A,"commitMessage");function N(R){return Number(new RegExp(`\\n${y}: (\\d+)$`).exec(R.trimEnd())?.[1]??0)}c(N,"roundIn");function _({strategy:R,test:I,untested:L}){return R==="test-first"?`A new test in ${I} failed before this change and\
 passes with it.`:R==="test-only"?`The new tests in ${I} pass on the code as it was.`:L?"Untested: no test was run on this change.":"The suite passes before and after this change."}c(_,"evidenceOf")})};export{Zt as id,qt as ids,_t as modules};
