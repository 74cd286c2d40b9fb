var Y=Object.defineProperty;var e=(M,p)=>Y(M,"name",{value:p,configurable:!0});const B=244,K=[244],L={18201:((M,p,n)=>{n.d(p,{Nn:e(()=>I,"Nn"),fR:e(()=>P,"fR"),pd:e(()=>g,"pd"),rM:e(()=>F,"rM")});var y=n(73024),r=n.n(y),i=n(76760),l=n.n(i),v=n(74296);function g(h){const f=h.split("/");return f.slice(1).map((S,E)=>f.slice(
0,E+1).join("/"))}e(g,"foldersOf");function I(h,f){if((0,i.isAbsolute)(f)||f.split(/[/\\]/).some(E=>/^(\.{0,2}|\.git)$/i.test(E)))throw new v.yo(`${f} is outside the work tree.`);for(const E of g(f)){const j=(0,y.lstatSync)((0,i.join)(h,E),
{throwIfNoEntry:!1});if(!j)return;if(!j.isDirectory())throw new v.yo(`${f} leads through ${E}, which is a link or a file.`)}const S=(0,y.lstatSync)((0,i.join)(h,f),{throwIfNoEntry:!1});if(S&&!S.isFile())throw new v.yo(`${f} is a link or a f\
older, not a plain file.`);return S}e(I,"inspect");function F(h,f){return I(h,f)&&(0,y.readFileSync)((0,i.join)(h,f))}e(F,"readPlain");function P(h,f,S,E){(0,y.rmSync)(S,{force:!0}),(0,y.writeFileSync)(S,f,{flush:!0}),E!==void 0&&(0,y.chmodSync)(
S,E);try{(0,y.renameSync)(S,h)}catch{(0,y.writeFileSync)(h,f),(0,y.rmSync)(S)}}e(P,"replaceFile")}),35184:((M,p,n)=>{n.d(p,{_0:e(()=>C,"_0"),a7:e(()=>b,"a7"),Fi:e(()=>c,"Fi")});var y=n(77598),r=n(73024),i=n(76760),l=n(46843),v=n(74296),g=n(
18201),I=n(48161);const F=5e3,P=6e4;function h(t){(0,r.mkdirSync)((0,i.dirname)(t),{recursive:!0}),f(t)&&(0,r.rmSync)(t,{force:!0});try{(0,r.writeFileSync)(t,`${process.pid} ${(0,I.hostname)()}`,{flag:"wx"})}catch(a){if(a.code==="EEXIST")return;
throw a}const o=setInterval(()=>{try{(0,r.utimesSync)(t,new Date,new Date)}catch{clearInterval(o)}},F).unref();return()=>{clearInterval(o),(0,r.rmSync)(t,{force:!0})}}e(h,"takeLock");function f(t){const o=(0,r.statSync)(t,{throwIfNoEntry:!1});
if(!o)return!1;if(Date.now()-o.mtimeMs>P)return!0;const[a,m]=(0,r.readFileSync)(t,"utf8").split(" ");if(m!==(0,I.hostname)())return!1;try{return process.kill(Number(a),0),Number(a)===process.pid}catch(u){return u.code==="ESRCH"}}e(f,"isAban\
doned");const S=l.Ikc({path:l.YjP(),before:l.Ikc({base64:l.YjP(),mode:l.Whr()}).optional(),written:l.YOg(l.YjP()),rewritten:l.YjP().optional()}),E=l.Ikc({entries:l.YOg(S),folders:l.YOg(l.YjP())}),j=e(({gitDir:t},o)=>(0,i.join)(t,"review-loo\
p","fix",o),"homeOf");function b(t){if(!(0,r.existsSync)(j(t,"journal.json")))return[];try{const o=h(j(t,"lock"));if(!o)return["Another run is fixing this work tree, which may hold a fix that is not yet proven."];try{return N(t)}finally{o()}}catch(o){
return[`An interrupted fix could not be undone (${(0,v.bD)(o)}). The next run will try again.`]}}e(b,"recoverFix");function C(t){const o=h(j(t,"lock"));if(!o)throw new v.yo("Another run is fixing this work tree. Wait for it to end.");const a=j(
t,"journal.json");if((0,r.existsSync)(a))throw o(),new v.yo(`An interrupted fix has yet to be undone. Its record is ${a}. Run review-loop again.`);const m=j(t,"draft");let u={entries:[],folders:[]};const x=e(()=>{(0,r.rmSync)(a,{force:!0}),
u={entries:[],folders:[]}},"forget");function D(d){const w=(0,g.Nn)(t.root,d),O=u.entries.find(k=>k.path===d);if(O)return O;const $=w&&{base64:(0,r.readFileSync)((0,i.join)(t.root,d),"base64"),mode:w.mode},R={path:d,before:$,written:[]};return u.
entries.push(R),u.folders.push(...(0,g.pd)(d).filter(k=>!(0,r.existsSync)((0,i.join)(t.root,k)))),R}return e(D,"entryFor"),{write(d){for(const{path:w,bytes:O}of d){const $=D(w);$.written.push(T(O)),(0,g.fR)(a,JSON.stringify(u),m,384),(0,r.mkdirSync)(
(0,i.dirname)((0,i.join)(t.root,w)),{recursive:!0}),(0,g.fR)((0,i.join)(t.root,w),O,m,$.before?.mode)}},paths:e(()=>u.entries.map(({path:d})=>d),"paths"),disturbed:e(()=>u.entries.filter(({path:d,written:w})=>A(t,d)!==w.at(-1)).map(({path:d})=>d),
"disturbed"),blameCommand(d){for(const w of u.entries)d.includes(w.path)&&(w.rewritten=A(t,w.path))},undo(){const d=s(t,u);return x(),d},forget:x,close:o}}e(C,"openJournal");function N(t){const o=j(t,"journal.json");let a;try{a=E.parse(JSON.
parse((0,r.readFileSync)(o,"utf8")))}catch{const D=c(t,o,(0,r.readFileSync)(o));return(0,r.rmSync)(o),[`The record of an interrupted fix is damaged, so nothing was undone. Check git status. It is now ${D}.`]}const{whole:m,notes:u}=s(t,a);return(0,r.
rmSync)(o),[`An earlier run was interrupted while fixing ${a.entries.map(({path:D})=>D).join(", ")}. Its edits were undone${m?"":" in part"}.`,...u]}e(N,"recover");function s(t,{entries:o,folders:a}){const m=[];let u=!0;for(const{path:x,before:D,
written:d,rewritten:w}of o){const O=(0,i.join)(t.root,x),$=D&&Buffer.from(D.base64,"base64"),R=A(t,x);if(R!==($?T($):"absent")){if(R==="irregular"||!(d.includes(R)||R===w)){u=!1;const k=$?`The version from before the fix is ${c(t,x,$)}.`:"T\
he fix had created it.";m.push(`${x} was changed after a fix wrote to it, so it was left as it is, unproven. ${k}`);continue}R===w&&R!=="absent"&&m.push(`${x} changed while a command ran, and was undone with its fix. The changed version is ${c(
t,x,(0,r.readFileSync)(O))}.`),$?((0,r.mkdirSync)((0,i.dirname)(O),{recursive:!0}),(0,g.fR)(O,$,j(t,"draft"),D.mode)):(0,r.rmSync)(O)}}for(const x of a.toReversed())try{(0,r.rmdirSync)((0,i.join)(t.root,x))}catch{}return{whole:u,notes:m}}e(
s,"undo");function c(t,o,a){const m=(0,i.join)((0,r.mkdtempSync)(j(t,"kept-")),(0,i.basename)(o));return(0,r.writeFileSync)(m,a),m}e(c,"setAside");function A({root:t},o){try{const a=(0,g.rM)(t,o);return a?T(a):"absent"}catch{return"irregula\
r"}}e(A,"stateOf");function T(t){return(0,y.createHash)("sha256").update(t).digest("hex")}e(T,"hash")}),62788:((M,p,n)=>{n.d(p,{Y:e(()=>i,"Y")});var y=n(5375),r=n(35184);async function i({env:l,signal:v,warn:g},I,F){const P=await(0,y.H)(".",
{env:l,signal:v,remote:F});try{for(const h of(0,r.a7)(P))g(h);return await I(P)}finally{await P.close()}}e(i,"inCheckout")}),15244:((M,p,n)=>{n.r(p),n.d(p,{init:e(()=>b,"init")});var y=n(73024),r=n(51455),i=n(76760),l=n(85187),v=n(74296),g=n(
71933),I=n(19576);const F=`# yaml-language-server: $schema=https://raw.githubusercontent.com/org/review-loop/v1/docs/settings.schema.json
#
# Reviews read this file from the base branch, so an edit takes effect once it is merged.
# Each line shows the default. Remove its "# " to change it, and check with: review-loop doctor`;function P(){const s=(0,I.T)("action").filter(({inFile:c})=>c).map(c=>`## ${c.help}
${`# ${c.name}: ${h(c.schema.default)}`.trimEnd()}`);return`${[F,...s].join(`

`)}
`}e(P,"starterFile");function h(s){return Array.isArray(s)?`[${s.join(", ")}]`:typeof s=="object"?JSON.stringify(s):String(s??"")}e(h,"asYaml");var f=n(62788),S=n(47632);const E=`Next:
  1. Give the repository its key: gh secret set ANTHROPIC_API_KEY
  2. Commit these files and open a pull request.
  3. Check the set-up on this machine: review-loop doctor`,j="Can't tell which branch is the base. If it isn't main, correct `branches` in the workflow.";function b(s){return(0,f.Y)(s,async({root:c,gitDir:A,defaultBase:T})=>{if(c===A)throw new v.
yo("There is no work tree here. Run init in a checkout.");const t=s.given.values.base??(await T())?.name,a={".github/workflows/review-loop.yml":await C(t?.replace(/^origin\//,"")),[g.aJ]:P()};for(const[m,u]of Object.entries(a))await s.terminal.
out.write(`${await N(c,m,u)}
`);return t===void 0&&s.warn(j),await s.terminal.out.write(`
${E}
`),S.d.pass})}e(b,"init");async function C(s="main"){const c=await(0,r.readFile)((0,i.join)(l.ld,"templates","workflow.yml"),"utf8"),A=/^[a-z][\w./-]*$/i.test(s)?s:JSON.stringify(s);return c.replace("branches: [main]",()=>`branches: [${A}]`)}
e(C,"workflowFor");async function N(s,c,A){const T=[c,c.replace(/yml$/,"yaml")].find(t=>(0,y.existsSync)((0,i.join)(s,t)));if(T)return`Kept ${T}, which is already there.`;try{await(0,r.mkdir)((0,i.dirname)((0,i.join)(s,c)),{recursive:!0}),await(0,r.
writeFile)((0,i.join)(s,c),A,{flag:"wx"})}catch(t){throw new v.yo(`Can't write ${c} (${(0,v.bT)(t)}). Put that right and run init again.`)}return`Wrote ${c}`}e(N,"create")})};export{B as id,K as ids,L as modules};
