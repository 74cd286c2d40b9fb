var K=Object.defineProperty;var c=(L,M)=>K(L,"name",{value:M,configurable:!0});const S=348,F=[348],N={91086:((L,M,o)=>{o.r(M),o.d(M,{report:c(()=>P,"report")});var j=o(85187),_=o(74296),$=o(47935),g=o(27811),h=o(71518),T=o(83112),y=o(57701),e=o(47632);const U={markdown:"review.md",json:"review.json",sarif:"review.sari\
f"};async function P({review:D,summary:O,files:x},{format:R,folder:I,engine:t},{secrets:n,terminal:{out:a},warn:s}){const l=await(0,g.I)(D,t,{...O,version:j.rE}),d=await(0,y.zh)(I,{...x,...l}).then(()=>`Reports are in ${I}`,_.bD),i=[...O.delivery??
[],d];return R==="text"?await a.write((0,h.R)(D,n,{...a,delivery:i})):(await a.write(l[U[R]]),s([...i,`${(0,T.Vj)(D)}: ${D.reason}`].join(`
`))),(0,$.kz)(D)?e.d.pass:e.d[D.verdict]}c(P,"report")}),89363:((L,M,o)=>{o.d(M,{D:c(()=>j,"D"),p:c(()=>_,"p")});function j($,g){return g==="head"?$.head:$.base}c(j,"commitOf");function _($){return $.reduce((g,h)=>g+(h.role==="source"?h.added+
h.removed:0),0)}c(_,"productionLines")}),27811:((L,M,o)=>{o.d(M,{I:c(()=>I,"I")});var j=o(15740),_=o(47935),$=o(61381),g=o(16289),h=o(83112);function T(t,n){const a=(0,$.F)(n),s=(0,h.Ul)(t);return a.json({version:1,verdict:t.verdict,reason:t.
reason,decision:t.decision,base:t.change.base,head:t.change.head,name:t.settings.name,model:t.settings.model,overview:t.overview,files:t.files,steps:t.steps,findings:t.findings.map(l=>({...e(l,a),blocks:s.has(l.id)})),counts:(0,_.mQ)(t),usage:(0,j.
G)(t.spent),usageByStep:t.spent,gaps:t.gaps,notes:[...(0,h.cc)(t.settings),...t.notes],coverage:t.coverage,override:t.override,fixes:t.fixes&&U(t.fixes,a)})}c(T,"reviewJson");function y(t,n){const{path:a,side:s,line:l,endLine:d,priority:i,category:r,
title:E,failurePath:m,evidence:u,impact:f,correction:C}=t,p={confidence:t.confidence,suggestion:(0,g.AX)(t,n)};return{path:a,side:s,line:l,endLine:d,priority:i,category:r,title:E,failurePath:m,evidence:u,impact:f,correction:C,...p}}c(y,"cla\
imJson");function e(t,n){const{id:a,status:s,reason:l,lanes:d,check:i,dismissal:r,merged:E}=t,m=E?.map(u=>y(u,n));return{id:a,status:s,reason:l,lanes:d,...y(t,n),check:i,dismissal:r,merged:m}}c(e,"findingJson");function U(t,n){const a=c(s=>({
...s,finding:e(s.finding,n)}),"handled");return{...t,applied:t.applied.map(a),flagged:t.flagged.map(a),remaining:t.remaining.map(s=>e(s,n))}}c(U,"fixesJson");var P=o(56107),D=o(58198);async function O(t,n){const a=c(({base:d,head:i})=>[d,i].
some(r=>r&&(0,P.qb)(r.path)),"isPrivate"),s=t.filter(d=>!a(d));for(const d of s)for(const i of d.removed>0?["removed","added"]:["removed"]){const r=d.hunks.flatMap(E=>E.lines.filter(({kind:m})=>m!==i));await n.scan(r.map(({text:E})=>E).join(
`
`),d.path)}const l=t.filter(a).map(({path:d})=>`# Left out, as it may hold secrets: ${JSON.stringify(d)}
`);return(0,D.dK)(n,[...l,...s.map(({patch:d})=>d)].join(""),"diff.patch")}c(O,"redactedPatch");var x=o(16165),R=o(92330);async function I(t,{repo:n,secrets:a},s={}){const l=await O(t.change.files,a);return{"review.json":T(t,a),"review.sari\
f":await(0,x.Is)(t,{repo:n,secrets:a},s),"review.md":(0,R.z)(t,a,s),"diff.patch":l}}c(I,"reportFiles")}),71518:((L,M,o)=>{o.d(M,{R:c(()=>D,"R")});var j=o(15740),_=o(95278),$=o(63449),g=o(61381),h=o(16289),T=o(27598),y=o(57015),e=o(83112);const U={
pass:"green",blocked:"red",incomplete:"yellow"},P={lead:"    "};function D(t,n,a){const s=(0,T.d)(n,a),l=(0,g.F)(n),{change:d,overview:i,settings:r,override:E}=t,m=t.findings.toSorted(_.Np),u=(0,e.Ul)(t),{list:f}=s;return`${[...s.text(`revi\
ew-loop ${(0,e.be)(d)}`,{style:"bold"}),...s.text(i.intent),...m.filter(_.p4).flatMap(p=>x(p,u.has(p.id),(0,h.AX)(p,l),s)),...(0,e.jE)(m).flatMap(p=>f(p.title,p.findings.map(v=>`${O(v)}
${(0,e.QE)(v)}`))),...f("Questions",i.questions),...f("Missing tests",i.missingTests),...f("Strengths",i.strengths),...t.fixes?R(t.fixes,s):[],...f("Checks that decide",(t.coverage??[]).map(({name:p,state:v,commit:B,detail:A})=>`${p}: ${v} \
on ${(0,e.h0)(B)}${A?` (${A})`:""}`)),...f("Not read",(0,e.jH)(t.files)),...f("Gaps",(0,e.E7)(t)),...f("Notes",t.notes),"",...I(t).flatMap(([p,v])=>s.text(v,{lead:p.padEnd(8),style:"dim"})),...(a.delivery??[]).flatMap(p=>s.text(p,{style:"di\
m"})),"",...(0,e.cc)(r).flatMap(p=>s.text(p)),...s.text(E?`Overridden by ${E.by}: ${E.reason}`:""),...s.text(`${(0,e.Vj)(t)}: ${t.reason}`,{style:U[t.verdict]})].join(`
`)}
`}c(D,"terminalReport");function O(t){return`${t.priority} ${(0,e.Gg)(t)} (${(0,e.ik)(t)}, ${t.id})`}c(O,"headline");function x(t,n,a,s){const l=c((r,E)=>s.text(E&&`${r}: ${E}`,P),"field"),d=c(r=>r.side==="base"?" (before this change)":"","\
side"),i=[(0,e.ik)(t)+d(t),_.pq[t.category],t.id,...n?["blocks"]:[]];return["",...s.text(`${t.priority}  ${t.title}`,{style:n?"red":"yellow"}),...s.text(i.join(" \xB7 "),{...P,style:"cyan"}),...l("Failure path",t.failurePath),...l("Impact",
t.impact),...t.evidence.flatMap(r=>[...l("Evidence",(0,e.ik)(r)+d(r)),...s.code(r.quote,{lead:"      | ",style:"dim"})]),...l("Smallest correction",t.correction),...a?s.code(a.trimEnd(),{lead:"      + ",style:"green"}):[]]}c(x,"inFull");function R(t,n){
const a=(0,e.vD)(t).flatMap(({finding:d,round:i,fate:r})=>n.text(`${O(d)}
${i===void 0?"":`Round ${i}: `}${r}`,{lead:"  - "})),s=t.flagged.flatMap(({finding:d,reason:i,dossier:r},E)=>[...n.text(O(d),{lead:`${E+1}. `.padStart(4),style:"yellow"}),...n.text(`Held back: ${i}`,P),...(0,e.dZ)(r).flatMap(([m,u])=>typeof u==
"string"?n.text(`${m}: ${u}`,P):[...n.text(`${m}:`,P),...u.flatMap(f=>n.text(f,{lead:"      - "}))])]),l=n.text(`${t.reason} ${t.delivery}
${(0,e.Jp)(t)}`,{lead:"  "});return[...n.section("Fixes",[...l,...a]),...n.section("For your approval",s)]}c(R,"fixLines");function I(t){const{costUsd:n,requests:a}=(0,j.G)(t.spent),s=(0,y.Dh)(t.spent).map(l=>`${l.step} ${(0,e.E9)(l.costUsd)}`);
return[["Scope",(0,e.tl)(t.files)],["Steps",(0,y.mR)(t.steps).join(`
`)],["Claims",(0,e.dX)(t)],["Cost",`${(0,e.E9)(n)} for ${(0,$.U9)(a,"request")}
${s.join(", ")}`]]}c(I,"totals")})};export{S as id,F as ids,N as modules};
