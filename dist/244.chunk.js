var B=Object.defineProperty;var e=(C,$)=>B(C,"name",{value:$,configurable:!0});const L=244,U=[244],H={18201:((C,$,n)=>{n.d($,{Nn:e(()=>I,"Nn"),fR:e(()=>P,"fR"),pd:e(()=>S,"pd"),rM:e(()=>F,"rM")});var h=n(73024),r=n.n(h),i=n(76760),u=n.n(i),v=n(74296);function S(l){const c=l.split("/");return c.slice(1).map((w,g)=>c.slice(
0,g+1).join("/"))}e(S,"foldersOf");function I(l,c){if((0,i.isAbsolute)(c)||c.split(/[/\\]/).some(g=>/^(\.{0,2}|\.git)$/i.test(g)))throw new v.yo(`${c} is outside the work tree.`);for(const g of S(c)){const j=(0,h.lstatSync)((0,i.join)(l,g),
{throwIfNoEntry:!1});if(!j)return;if(!j.isDirectory())throw new v.yo(`${c} leads through ${g}, which is a link or a file.`)}const w=(0,h.lstatSync)((0,i.join)(l,c),{throwIfNoEntry:!1});if(w&&!w.isFile())throw new v.yo(`${c} is a link or a f\
older, not a plain file.`);return w}e(I,"inspect");function F(l,c){return I(l,c)&&(0,h.readFileSync)((0,i.join)(l,c))}e(F,"readPlain");function P(l,c,w,g){(0,h.rmSync)(w,{force:!0}),(0,h.writeFileSync)(w,c,{flush:!0}),g!==void 0&&(0,h.chmodSync)(
w,g);try{(0,h.renameSync)(w,l)}catch{(0,h.writeFileSync)(l,c),(0,h.rmSync)(w)}}e(P,"replaceFile")}),35184:((C,$,n)=>{n.d($,{_:e(()=>b,"_"),a:e(()=>N,"a")});var h=n(77598),r=n(73024),i=n(76760),u=n(46843),v=n(74296),S=n(18201),I=n(48161);const F=5e3,
P=6e4;function l(t){(0,r.mkdirSync)((0,i.dirname)(t),{recursive:!0}),c(t)&&(0,r.rmSync)(t,{force:!0});try{(0,r.writeFileSync)(t,`${process.pid} ${(0,I.hostname)()}`,{flag:"wx"})}catch(a){if(a.code==="EEXIST")return;throw a}const o=setInterval(
()=>{try{(0,r.utimesSync)(t,new Date,new Date)}catch{clearInterval(o)}},F).unref();return()=>{clearInterval(o),(0,r.rmSync)(t,{force:!0})}}e(l,"takeLock");function c(t){const o=(0,r.statSync)(t,{throwIfNoEntry:!1});if(!o)return!1;if(Date.now()-
o.mtimeMs>P)return!0;const[a,p]=(0,r.readFileSync)(t,"utf8").split(" ");if(p!==(0,I.hostname)())return!1;try{return process.kill(Number(a),0),Number(a)===process.pid}catch(y){return y.code==="ESRCH"}}e(c,"isAbandoned");const w=u.Ikc({path:u.
YjP(),before:u.Ikc({base64:u.YjP(),mode:u.Whr()}).optional(),written:u.YOg(u.YjP()),rewritten:u.YjP().optional()}),g=u.Ikc({entries:u.YOg(w),folders:u.YOg(u.YjP())}),j=e(({gitDir:t},o)=>(0,i.join)(t,"review-loop","fix",o),"homeOf");function N(t){
if(!(0,r.existsSync)(j(t,"journal.json")))return[];try{const o=l(j(t,"lock"));if(!o)return["Another run is fixing this work tree, which may hold a fix that is not yet proven."];try{return s(t)}finally{o()}}catch(o){return[`An interrupted fi\
x could not be undone (${(0,v.bD)(o)}). The next run will try again.`]}}e(N,"recoverFix");function b(t){const o=l(j(t,"lock"));if(!o)throw new v.yo("Another run is fixing this work tree. Wait for it to end.");const a=j(t,"journal.json");if((0,r.
existsSync)(a))throw o(),new v.yo(`An interrupted fix has yet to be undone. Its record is ${a}. Run review-loop again.`);const p=j(t,"draft");let y={entries:[],folders:[]};const E=e(()=>{(0,r.rmSync)(a,{force:!0}),y={entries:[],folders:[]}},
"forget");function O(d){const m=(0,S.Nn)(t.root,d),A=y.entries.find(k=>k.path===d);if(A)return A;const x=m&&{base64:(0,r.readFileSync)((0,i.join)(t.root,d),"base64"),mode:m.mode},D={path:d,before:x,written:[]};return y.entries.push(D),y.folders.
push(...(0,S.pd)(d).filter(k=>!(0,r.existsSync)((0,i.join)(t.root,k)))),D}return e(O,"entryFor"),{write(d){for(const{path:m,bytes:A}of d){const x=O(m);x.written.push(M(A)),(0,S.fR)(a,JSON.stringify(y),p,384),(0,r.mkdirSync)((0,i.dirname)((0,i.
join)(t.root,m)),{recursive:!0}),(0,S.fR)((0,i.join)(t.root,m),A,p,x.before?.mode)}},paths:e(()=>y.entries.map(({path:d})=>d),"paths"),disturbed:e(()=>y.entries.filter(({path:d,written:m})=>T(t,d)!==m.at(-1)).map(({path:d})=>d),"disturbed"),
blameCommand(d){for(const m of y.entries)d.includes(m.path)&&(m.rewritten=T(t,m.path))},undo(){const d=f(t,y);return E(),d},forget:E,close:o}}e(b,"openJournal");function s(t){const o=j(t,"journal.json");let a;try{a=g.parse(JSON.parse((0,r.readFileSync)(
o,"utf8")))}catch{const O=R(t,o);return(0,r.renameSync)(o,O),[`The record of an interrupted fix is damaged, so nothing was undone. Check git status. It is now ${O}.`]}const{whole:p,notes:y}=f(t,a);return(0,r.rmSync)(o),[`An earlier run was \
interrupted while fixing ${a.entries.map(({path:O})=>O).join(", ")}. Its edits were undone${p?"":" in part"}.`,...y]}e(s,"recover");function f(t,{entries:o,folders:a}){const p=[];let y=!0;for(const{path:E,before:O,written:d,rewritten:m}of o){
const A=(0,i.join)(t.root,E),x=O&&Buffer.from(O.base64,"base64"),D=T(t,E);if(D===(x?M(x):"absent"))continue;const k=e(Y=>{const W=R(t,E);return(0,r.writeFileSync)(W,Y),W},"setAside");if(D==="irregular"||!(d.includes(D)||D===m)){y=!1;const Y=x?
`The version from before the fix is ${k(x)}.`:"The fix had created it.";p.push(`${E} was changed after a fix wrote to it, so it was left as it is, unproven. ${Y}`);continue}D===m&&D!=="absent"&&p.push(`A command changed ${E} during a fix th\
at was undone. That version is ${k((0,r.readFileSync)(A))}.`),x?((0,r.mkdirSync)((0,i.dirname)(A),{recursive:!0}),(0,S.fR)(A,x,j(t,"draft"),O.mode)):(0,r.rmSync)(A)}for(const E of a.toReversed())try{(0,r.rmdirSync)((0,i.join)(t.root,E))}catch{}
return{whole:y,notes:p}}e(f,"undo");function R(t,o){return(0,i.join)((0,r.mkdtempSync)(j(t,"kept-")),(0,i.basename)(o))}e(R,"asideFor");function T({root:t},o){try{const a=(0,S.rM)(t,o);return a?M(a):"absent"}catch{return"irregular"}}e(T,"st\
ateOf");function M(t){return(0,h.createHash)("sha256").update(t).digest("hex")}e(M,"hash")}),62788:((C,$,n)=>{n.d($,{Y:e(()=>i,"Y")});var h=n(5375),r=n(35184);async function i({env:u,signal:v,warn:S},I,F){const P=await(0,h.H)(".",{env:u,signal:v,
remote:F});try{for(const l of(0,r.a)(P))S(l);return await I(P)}finally{await P.close()}}e(i,"inCheckout")}),15244:((C,$,n)=>{n.r($),n.d($,{init:e(()=>j,"init")});var h=n(73024),r=n(51455),i=n(76760),u=n(85187),v=n(74296),S=n(23063),I=n(19576);
const F=`# yaml-language-server: $schema=https://raw.githubusercontent.com/org/review-loop/v1/docs/settings.schema.json
#
# Reviews read this file from the base branch, so an edit takes effect once it is merged.
# Each line shows the default. Remove its "# " to change it, and check with: review-loop doctor`;function P(){const s=(0,I.T)("action").filter(({inFile:f})=>f).map(f=>`## ${f.help}
${`# ${f.name}: ${l(f.schema.default)}`.trimEnd()}`);return`${[F,...s].join(`

`)}
`}e(P,"starterFile");function l(s){return Array.isArray(s)?`[${s.join(", ")}]`:typeof s=="object"?JSON.stringify(s):String(s??"")}e(l,"asYaml");var c=n(62788),w=n(47632);const g=`Next:
  1. Give the repository its key: gh secret set ANTHROPIC_API_KEY
  2. Commit these files and open a pull request.
  3. Check the set-up on this machine: review-loop doctor`;function j(s){return(0,c.Y)(s,async({root:f,gitDir:R,defaultBase:T})=>{if(f===R)throw new v.yo("There is no work tree here. Run init in a checkout.");const t={".github/workflows/rev\
iew-loop.yml":await N((await T())?.name.replace(/^origin\//,"")),[S.aJ]:P()};for(const[o,a]of Object.entries(t))await s.terminal.out.write(`${await b(f,o,a)}
`);return await s.terminal.out.write(`
${g}
`),w.d.pass})}e(j,"init");async function N(s="main"){const f=await(0,r.readFile)((0,i.join)(u.ld,"templates","workflow.yml"),"utf8"),R=/^[a-z][\w./-]*$/i.test(s)?s:JSON.stringify(s);return f.replace("branches: [main]",()=>`branches: [${R}]`)}
e(N,"workflowFor");async function b(s,f,R){const T=[f,f.replace(/yml$/,"yaml")].find(M=>(0,h.existsSync)((0,i.join)(s,M)));if(T)return`Kept ${T}, which is already there.`;try{await(0,r.mkdir)((0,i.dirname)((0,i.join)(s,f)),{recursive:!0}),await(0,r.
writeFile)((0,i.join)(s,f),R,{flag:"wx"})}catch(M){throw new v.yo(`Can't write ${f} (${(0,v.bT)(M)}). Put that right and run init again.`)}return`Wrote ${f}`}e(b,"create")})};export{L as id,U as ids,H as modules};
