var Y=Object.defineProperty;var e=(k,p)=>Y(k,"name",{value:p,configurable:!0});const B=244,K=[244],L={18201:((k,p,n)=>{n.d(p,{Nn:e(()=>P,"Nn"),fR:e(()=>A,"fR"),pd:e(()=>v,"pd"),rM:e(()=>M,"rM")});var h=n(73024),r=n.n(h),i=n(76760),u=n.n(i),S=n(74296);function v(l){const c=l.split("/");return c.slice(1).map((w,g)=>c.slice(
0,g+1).join("/"))}e(v,"foldersOf");function P(l,c){if((0,i.isAbsolute)(c)||c.split(/[/\\]/).some(g=>/^(\.{0,2}|\.git)$/i.test(g)))throw new S.yo(`${c} is outside the work tree.`);for(const g of v(c)){const j=(0,h.lstatSync)((0,i.join)(l,g),
{throwIfNoEntry:!1});if(!j)return;if(!j.isDirectory())throw new S.yo(`${c} leads through ${g}, which is a link or a file.`)}const w=(0,h.lstatSync)((0,i.join)(l,c),{throwIfNoEntry:!1});if(w&&!w.isFile())throw new S.yo(`${c} is a link or a f\
older, not a plain file.`);return w}e(P,"inspect");function M(l,c){return P(l,c)&&(0,h.readFileSync)((0,i.join)(l,c))}e(M,"readPlain");function A(l,c,w,g){(0,h.rmSync)(w,{force:!0}),(0,h.writeFileSync)(w,c,{flush:!0}),g!==void 0&&(0,h.chmodSync)(
w,g);try{(0,h.renameSync)(w,l)}catch{(0,h.writeFileSync)(l,c),(0,h.rmSync)(w)}}e(A,"replaceFile")}),35184:((k,p,n)=>{n.d(p,{_0:e(()=>b,"_0"),a7:e(()=>N,"a7"),Fi:e(()=>O,"Fi")});var h=n(77598),r=n(73024),i=n(76760),u=n(46843),S=n(74296),v=n(
18201),P=n(48161);const M=5e3,A=6e4;function l(t){(0,r.mkdirSync)((0,i.dirname)(t),{recursive:!0}),c(t)&&(0,r.rmSync)(t,{force:!0});try{(0,r.writeFileSync)(t,`${process.pid} ${(0,P.hostname)()}`,{flag:"wx"})}catch(s){if(s.code==="EEXIST")return;
throw s}const o=setInterval(()=>{try{(0,r.utimesSync)(t,new Date,new Date)}catch{clearInterval(o)}},M).unref();return()=>{clearInterval(o),(0,r.rmSync)(t,{force:!0})}}e(l,"takeLock");function c(t){const o=(0,r.statSync)(t,{throwIfNoEntry:!1});
if(!o)return!1;if(Date.now()-o.mtimeMs>A)return!0;const[s,E]=(0,r.readFileSync)(t,"utf8").split(" ");if(E!==(0,P.hostname)())return!1;try{return process.kill(Number(s),0),Number(s)===process.pid}catch(y){return y.code==="ESRCH"}}e(c,"isAban\
doned");const w=u.Ikc({path:u.YjP(),before:u.Ikc({base64:u.YjP(),mode:u.Whr()}).optional(),written:u.YOg(u.YjP()),rewritten:u.YjP().optional()}),g=u.Ikc({entries:u.YOg(w),folders:u.YOg(u.YjP())}),j=e(({gitDir:t},o)=>(0,i.join)(t,"review-loo\
p","fix",o),"homeOf");function N(t){if(!(0,r.existsSync)(j(t,"journal.json")))return[];try{const o=l(j(t,"lock"));if(!o)return["Another run is fixing this work tree, which may hold a fix that is not yet proven."];try{return a(t)}finally{o()}}catch(o){
return[`An interrupted fix could not be undone (${(0,S.bD)(o)}). The next run will try again.`]}}e(N,"recoverFix");function b(t){const o=l(j(t,"lock"));if(!o)throw new S.yo("Another run is fixing this work tree. Wait for it to end.");const s=j(
t,"journal.json");if((0,r.existsSync)(s))throw o(),new S.yo(`An interrupted fix has yet to be undone. Its record is ${s}. Run review-loop again.`);const E=j(t,"draft");let y={entries:[],folders:[]};const x=e(()=>{(0,r.rmSync)(s,{force:!0}),
y={entries:[],folders:[]}},"forget");function D(d){const m=(0,v.Nn)(t.root,d),I=y.entries.find(C=>C.path===d);if(I)return I;const $=m&&{base64:(0,r.readFileSync)((0,i.join)(t.root,d),"base64"),mode:m.mode},R={path:d,before:$,written:[]};return y.
entries.push(R),y.folders.push(...(0,v.pd)(d).filter(C=>!(0,r.existsSync)((0,i.join)(t.root,C)))),R}return e(D,"entryFor"),{write(d){for(const{path:m,bytes:I}of d){const $=D(m);$.written.push(F(I)),(0,v.fR)(s,JSON.stringify(y),E,384),(0,r.mkdirSync)(
(0,i.dirname)((0,i.join)(t.root,m)),{recursive:!0}),(0,v.fR)((0,i.join)(t.root,m),I,E,$.before?.mode)}},paths:e(()=>y.entries.map(({path:d})=>d),"paths"),disturbed:e(()=>y.entries.filter(({path:d,written:m})=>T(t,d)!==m.at(-1)).map(({path:d})=>d),
"disturbed"),blameCommand(d){for(const m of y.entries)d.includes(m.path)&&(m.rewritten=T(t,m.path))},undo(){const d=f(t,y);return x(),d},forget:x,close:o}}e(b,"openJournal");function a(t){const o=j(t,"journal.json");let s;try{s=g.parse(JSON.
parse((0,r.readFileSync)(o,"utf8")))}catch{const D=O(t,o,(0,r.readFileSync)(o));return(0,r.rmSync)(o),[`The record of an interrupted fix is damaged, so nothing was undone. Check git status. It is now ${D}.`]}const{whole:E,notes:y}=f(t,s);return(0,r.
rmSync)(o),[`An earlier run was interrupted while fixing ${s.entries.map(({path:D})=>D).join(", ")}. Its edits were undone${E?"":" in part"}.`,...y]}e(a,"recover");function f(t,{entries:o,folders:s}){const E=[];let y=!0;for(const{path:x,before:D,
written:d,rewritten:m}of o){const I=(0,i.join)(t.root,x),$=D&&Buffer.from(D.base64,"base64"),R=T(t,x);if(R!==($?F($):"absent")){if(R==="irregular"||!(d.includes(R)||R===m)){y=!1;const C=$?`The version from before the fix is ${O(t,x,$)}.`:"T\
he fix had created it.";E.push(`${x} was changed after a fix wrote to it, so it was left as it is, unproven. ${C}`);continue}R===m&&R!=="absent"&&E.push(`${x} changed while a command ran, and was undone with its fix. The changed version is ${O(
t,x,(0,r.readFileSync)(I))}.`),$?((0,r.mkdirSync)((0,i.dirname)(I),{recursive:!0}),(0,v.fR)(I,$,j(t,"draft"),D.mode)):(0,r.rmSync)(I)}}for(const x of s.toReversed())try{(0,r.rmdirSync)((0,i.join)(t.root,x))}catch{}return{whole:y,notes:E}}e(
f,"undo");function O(t,o,s){const E=(0,i.join)((0,r.mkdtempSync)(j(t,"kept-")),(0,i.basename)(o));return(0,r.writeFileSync)(E,s),E}e(O,"setAside");function T({root:t},o){try{const s=(0,v.rM)(t,o);return s?F(s):"absent"}catch{return"irregula\
r"}}e(T,"stateOf");function F(t){return(0,h.createHash)("sha256").update(t).digest("hex")}e(F,"hash")}),62788:((k,p,n)=>{n.d(p,{Y:e(()=>i,"Y")});var h=n(5375),r=n(35184);async function i({env:u,signal:S,warn:v},P,M){const A=await(0,h.H)(".",
{env:u,signal:S,remote:M});try{for(const l of(0,r.a7)(A))v(l);return await P(A)}finally{await A.close()}}e(i,"inCheckout")}),15244:((k,p,n)=>{n.r(p),n.d(p,{init:e(()=>j,"init")});var h=n(73024),r=n(51455),i=n(76760),u=n(85187),S=n(74296),v=n(
23063),P=n(19576);const M=`# yaml-language-server: $schema=https://raw.githubusercontent.com/org/review-loop/v1/docs/settings.schema.json
#
# Reviews read this file from the base branch, so an edit takes effect once it is merged.
# Each line shows the default. Remove its "# " to change it, and check with: review-loop doctor`;function A(){const a=(0,P.T)("action").filter(({inFile:f})=>f).map(f=>`## ${f.help}
${`# ${f.name}: ${l(f.schema.default)}`.trimEnd()}`);return`${[M,...a].join(`

`)}
`}e(A,"starterFile");function l(a){return Array.isArray(a)?`[${a.join(", ")}]`:typeof a=="object"?JSON.stringify(a):String(a??"")}e(l,"asYaml");var c=n(62788),w=n(47632);const g=`Next:
  1. Give the repository its key: gh secret set ANTHROPIC_API_KEY
  2. Commit these files and open a pull request.
  3. Check the set-up on this machine: review-loop doctor`;function j(a){return(0,c.Y)(a,async({root:f,gitDir:O,defaultBase:T})=>{if(f===O)throw new S.yo("There is no work tree here. Run init in a checkout.");const t={".github/workflows/rev\
iew-loop.yml":await N((await T())?.name.replace(/^origin\//,"")),[v.aJ]:A()};for(const[o,s]of Object.entries(t))await a.terminal.out.write(`${await b(f,o,s)}
`);return await a.terminal.out.write(`
${g}
`),w.d.pass})}e(j,"init");async function N(a="main"){const f=await(0,r.readFile)((0,i.join)(u.ld,"templates","workflow.yml"),"utf8"),O=/^[a-z][\w./-]*$/i.test(a)?a:JSON.stringify(a);return f.replace("branches: [main]",()=>`branches: [${O}]`)}
e(N,"workflowFor");async function b(a,f,O){const T=[f,f.replace(/yml$/,"yaml")].find(F=>(0,h.existsSync)((0,i.join)(a,F)));if(T)return`Kept ${T}, which is already there.`;try{await(0,r.mkdir)((0,i.dirname)((0,i.join)(a,f)),{recursive:!0}),await(0,r.
writeFile)((0,i.join)(a,f),O,{flag:"wx"})}catch(F){throw new S.yo(`Can't write ${f} (${(0,S.bT)(F)}). Put that right and run init again.`)}return`Wrote ${f}`}e(b,"create")})};export{B as id,K as ids,L as modules};
