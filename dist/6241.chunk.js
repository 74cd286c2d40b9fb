const id=6241,ids=[6241],modules={46241:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{A:()=>printHistory,z:()=>settingsAt});var external_node_path_=__webpack_require__(76760),
write_files=__webpack_require__(54309),errors=__webpack_require__(74296),sanitise=__webpack_require__(63728),phrases=__webpack_require__(16709),wording=__webpack_require__(83112),report_history=__webpack_require__(34518),page_page=__webpack_require__(
21569);const STYLE=`
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --line: #dfe3e8; --inset: #eef0f3; --ink: #1b2028; --soft: #596270; --link: #1a5fd0;
  --P0: #c81e3c; --P1: #f58a2b; --P2: #ecc94b; --P3: #8fb0dc; --good: #1c8a55; --plain: #3b76e0; --muted: #ccd2da;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1217; --card: #181c23; --line: #2b323d; --inset: #232933; --ink: #e6e9ee; --soft: #9aa4b2; --link: #7db0ff;
    --P0: #d92d4b; --good: #45c489; --plain: #5f97f5; --muted: #4d5765;
  }
}
.P0 { --tone: var(--P0) } .P1 { --tone: var(--P1) } .P2 { --tone: var(--P2) } .P3 { --tone: var(--P3) }
.good { --tone: var(--good) } .plain { --tone: var(--plain) } .muted { --tone: var(--muted) }

* { box-sizing: border-box; margin: 0; print-color-adjust: exact }
body {
  max-width: 68rem; margin: auto; padding: 2.5rem 1.5rem 4rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Inter, sans-serif; overflow-wrap: anywhere;
}
a { color: var(--link); text-decoration: none }
a:hover { text-decoration: underline }
code, pre { font: .87em/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace }
code { padding: .1em .35em; border-radius: 4px; background: var(--inset) }
h1 { font-size: 1.85rem; line-height: 1.2; letter-spacing: -.015em; margin: .2rem 0 .4rem }
h2 { font-size: 1.15rem; font-weight: 650 }
h2 small { margin-left: .25rem; color: var(--soft); font-size: .9rem; font-weight: 500 }
header { margin-bottom: 1.5rem }
header p, .about, figcaption p, dt, .notes, .where, .axis, .top, .legend, th { color: var(--soft) }
.brand { font-size: .85rem; font-weight: 650; letter-spacing: .02em }
.card, figure, .figures > div, .warning { background: var(--card); border: 1px solid var(--line); border-radius: 10px }
.warning { margin-bottom: 1rem; padding: .7rem 1rem; border-left: 4px solid var(--P1) }

.figures { display: flex; flex-wrap: wrap; gap: 1rem }
.figures > div { flex: 1 1 9.5rem; padding: .9rem 1.1rem; font-size: .85rem }
.figures:has(> :nth-child(6)) > div { flex-basis: max(9.5rem, 30%) }
.figures dd { color: var(--soft) }
.figures b { display: block; color: var(--ink); font-size: 1.65rem; font-weight: 650; letter-spacing: -.02em }

.charts { display: flex; flex-wrap: wrap; gap: 1rem; margin-top: 1rem }
figure { flex: 1 1 24rem; min-width: 0; padding: 1rem 1.1rem; font-size: .85rem }
figure h2 { font-size: 1rem }
figcaption { margin-bottom: .9rem }
i { display: block; background: var(--tone) }
.rows { display: grid; grid-template-columns: fit-content(40%) 1fr auto; gap: .6rem .8rem; align-items: center }
.rows b { text-align: right; font-weight: 600; font-variant-numeric: tabular-nums }
.track { height: .9rem; border-radius: 4px; background: var(--inset); overflow: hidden }
.track i { height: 100%; min-width: 3px; border-radius: 4px }
.top, .axis { font-size: .75rem }
.columns { display: flex; gap: 3px; height: 8rem; border-top: 1px dashed var(--line); border-bottom: 1px solid var(--line) }
.columns.dense { gap: 0 }
.columns > * { display: flex; flex: 1; align-items: flex-end; justify-content: center; min-width: 0 }
.columns > :hover { background: var(--inset) }
.columns i { width: 100%; max-width: 4rem; min-height: 1px; border-radius: 3px 3px 0 0 }
.axis { display: flex; justify-content: space-between; margin-top: .2rem }
.axis :only-child { margin: auto }
.legend { display: flex; flex-wrap: wrap; gap: .2rem 1rem; margin-top: .5rem }
.legend i { display: inline-block; width: .65rem; height: .65rem; margin-right: .35rem; border-radius: 2px }

section, :not(.minor) + .minor { margin-top: 2.25rem }
.minor { margin-top: 1rem }
.minor > summary h2 { display: inline; margin-left: .25rem }
summary { cursor: pointer }
.card { margin-top: .7rem }
.about, .notes { font-size: .9rem }
.notes { margin-top: .4rem; padding-left: 1.2rem }

/* A shadow shows at the right edge while there is more to scroll to. */
.scroll {
  overflow-x: auto;
  background: linear-gradient(var(--card), var(--card)) right / 2rem 100% no-repeat local,
    linear-gradient(to left, #8886, transparent) right / 1.5rem 100% no-repeat var(--card);
}
table { width: 100%; border-collapse: collapse; font-size: .9rem }
th, td { padding: .55rem 1rem; text-align: left; vertical-align: top }
th { font-size: .8rem; font-weight: 600; vertical-align: bottom; overflow-wrap: normal }
td { border-top: 1px solid var(--line) }
td.short, td.number { white-space: nowrap }
.long { min-width: 11rem }
.number { text-align: right; font-variant-numeric: tabular-nums }

.finding + .finding { border-top: 1px solid var(--line) }
.finding > summary { display: flex; gap: .8rem; align-items: flex-start; padding: .8rem 1rem; list-style: none }
.finding > summary::-webkit-details-marker { display: none }
.finding > summary::after {
  content: ""; flex: none; width: .5rem; height: .5rem; margin: .45rem .2rem 0 auto;
  border: solid var(--soft); border-width: 0 1.5px 1.5px 0; rotate: -45deg;
}
.finding[open] > summary::after { rotate: 45deg }
.badge {
  flex: none; width: 2.2rem; padding: .1rem 0; border-radius: 5px; background: var(--tone); color: #1b2028;
  font-size: .8rem; font-weight: 700; text-align: center;
}
.badge.P0 { color: #fff }
.what { display: grid; gap: .2rem; min-width: 0 }
.what > b { font-weight: 600 }
.where, .remark { font-size: .87rem }
.where > code { margin-right: .35rem }
.remark { padding-left: .6rem; border-left: 2px solid var(--muted) }
.why { padding: 0 1rem 1rem 4rem; font-size: .9rem }
.why dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .35rem 1rem }
.why dd { white-space: pre-wrap }
pre { margin-bottom: .7rem; padding: .6rem .8rem; border-radius: 6px; background: var(--inset); overflow-x: auto }

@media (max-width: 40rem) {
  body { padding: 1.5rem .9rem 3rem }
  h1 { font-size: 1.45rem }
  .figures, .charts { gap: .7rem }
  th, td { padding: .5rem .65rem }
  .wordy thead { display: none }
  .wordy tr { display: block; padding: .6rem .9rem }
  .wordy tr + tr { border-top: 1px solid var(--line) }
  .wordy td { display: block; padding: .1rem 0; border: 0; text-align: left }
  .wordy td:empty { display: none }
  .wordy td + td::before { content: attr(data-title) ": "; color: var(--soft) }
  .where a { display: block }
  .why { padding-left: 1rem }
  .why dl { display: block }
  .why dt { margin-top: .5rem }
}
`,POLICY="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'",SHORT_CELL=16;function pageHtml(page,secrets){const html=templateFor(secrets),sections=page.sections.filter(section2=>(0,page_page.$d)(section2)>0),
figures=page.figures.map(({label,value,detail})=>html`<div><dt>${label}</dt><dd><b>${value}</b>${detail}</dd></div>`),charts=page.charts.filter(({bars,scale})=>scale||bars.some(({value})=>value>0)),notes=page.notes.map(note=>html`<li>${prose(
note,html)}</li>`);return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${{markup:POLICY}}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${page.title}</title>
<style>${{markup:STYLE}}</style>
</head>
<body>
<header><p class="brand">review-loop</p><h1>${page.title}</h1><p>${page.subtitle}</p></header>
<main>
${page.warnings.map(warning=>html`<p class="warning">${prose(warning,html)}</p>`)}
<dl class="figures">${figures}</dl>
<div class="charts">${charts.map(each=>chart(each,html))}</div>
${sections.map(each=>section(each,html))}
${notes.length>0&&html`<section><h2>Notes</h2><ul class="notes">${notes}</ul></section>`}
</main>
</body>
</html>
`.markup}function templateFor(secrets){const clean=(0,sanitise.F)(secrets),write=value=>value===void 0||value===!1?"":typeof value=="object"?"markup"in value?value.markup:value.map(write).join(""):clean.plain(String(value)).replace(/[&<>"']/g,
mark=>`&#${mark.charCodeAt(0)};`);return(strings,...values)=>({markup:strings.map((part,at)=>part+write(values[at])).join("")})}function prose(text,html){return{markup:html`${text}`.markup.replace(/`([^`\n]+)`/g,"<code>$1</code>")}}function html_link(content,html){
const[text,url]=[prose(content.text,html),(0,page_page.Dy)(content)];return url?html`<a href="${url}">${text}</a>`:text}function chart({title,caption,kind,scale,bars,legend=[]},html){const tallest=bars.reduce((most,bar)=>bar.value>most.value?
bar:most),size=value=>`${(100*value/(scale||tallest.value||1)).toFixed(1)}%`,rows=bars.map(({label,value,text,tone})=>html`<span>${label}</span><span class="track">${value>0&&html`<i class="${tone}" style="width:${size(value)}"></i>`}</span><b>${text}</b>`),
columns=bars.map(bar=>{const[name,url]=[`${bar.label}: ${bar.text}`,(0,page_page.Dy)(bar)],column=html`<i class="${bar.tone}" style="height:${size(bar.value)}"></i>`;return url?html`<a href="${url}" title="${name}">${column}</a>`:html`<span title="${name}">${column}</span>`}),
ends=[...new Set([bars[0]?.label,bars.at(-1)?.label])].map(label=>html`<span>${label}</span>`),keys=legend.map(({label,tone})=>html`<span><i class="${tone}"></i>${label}</span>`),body=kind==="rows"?html`<div class="rows">${rows}</div>`:html`<div class="top">${tallest.
text}</div><div class="columns${bars.length>60&&" dense"}">${columns}</div><div class="axis">${ends}</div>`;return html`<figure><figcaption><h2>${title}</h2><p>${caption}</p></figcaption>${body}${keys.length>0&&html`<div class="legend">${keys}</div>`}</figure>\n`}
function section(content,html){const about=content.about!==void 0&&html`<p class="about">${prose(content.about,html)}</p>`,body="rows"in content?table(content,html):html`<div class="card">${content.findings.map(each=>finding(each,html))}</div>`,
heading=html`<h2>${content.title}${content.minor&&html` <small>${(0,phrases.vP)((0,page_page.$d)(content))}</small>`}</h2>`;return content.minor?html`<details class="minor"><summary>${heading}</summary>${about}${body}</details>\n`:html`<section>${heading}${about}${body}</section>\n`}
function table({columns,rows},html){const styles=columns.map((title,at)=>title.endsWith(":")?"number":rows.every(row=>(0,page_page.IJ)(row[at]??"").text.length<=SHORT_CELL)?"short":"long"),titles=columns.map(title=>title.replace(/:$/,"")),head=titles.
map((title,at)=>html`<th class="${styles[at]}">${title}</th>`),body=rows.map(row=>html`<tr>${row.map((cell,at)=>html`<td class="${styles[at]}" data-title="${titles[at]}">${html_link((0,page_page.IJ)(cell),html)}</td>`)}</tr>\n`),wordy=styles.
includes("long")&&styles.filter(style=>style==="number").length<=2;return html`<div class="card scroll" tabindex="0"><table class="${wordy&&"wordy"}"><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`}function finding(shown,html){
const{id:id2,priority,title,quote,change,remarks}=shown,where={markup:html`${(0,wording.ik)(shown)}`.markup.replaceAll("/","/<wbr>")},parts=(0,page_page.pg)(shown).map(([label,text])=>html`<dt>${label}</dt><dd>${prose(text,html)}</dd>`);return html`<details class="finding"><summary><span class="badge ${priority}">${priority}</span><span class="what"><b>${prose(
title,html)}</b>
<span class="where"><code>${where}</code> ${html_link(change,html)}</span>${remarks.map(remark=>html`<span class="remark">${html_link(remark,html)}</span>`)}</span></summary>
<div class="why">${quote!==""&&html`<pre>${quote}</pre>`}<dl>${parts}<dt>Raised by</dt><dd>${(0,report_history.TJ)(shown).join(", ")} · <code>${id2}</code></dd></dl></div></details>\n`}var markdown=__webpack_require__(42495);const MAX_CELL=300;
function pageMarkdown(page,secrets){const clean=(0,sanitise.F)(secrets),cell=content=>{const link=(0,page_page.IJ)(content),[text,url]=[clean.line(link.text,MAX_CELL),(0,page_page.Dy)(link)];return url?`[${text}](${(0,markdown.N$)(secrets.redact(
url))})`:text},tableOf=section2=>{if("rows"in section2)return(0,markdown.tp)(section2.columns,section2.rows.map(row=>row.map(cell)));const rows=section2.findings.map(finding2=>[finding2.priority,[cell(finding2.title),clean.code((0,wording.ik)(
finding2)),...finding2.remarks.map(cell)].join("<br>"),cell(finding2.change)]);return(0,markdown.tp)(["Priority","Finding","Change"],rows)},sectionOf=section2=>{const list=tableOf(section2),parts=[section2.about??"",list];return section2.minor?
{rank:2,fold:`${section2.title} (${(0,phrases.vP)(list.entries.length)})`,parts}:{rank:1,parts:[`### ${section2.title}`,...parts]}},figures=page.figures.map(({label,value,detail})=>`${label}: **${cell(value)}** (${cell(detail)})`),warnings=page.
warnings.map(warning=>`> \u26A0\uFE0F ${clean.line(warning)}`),sections=[{rank:0,parts:[`## ${clean.line(page.title)}`,clean.line(page.subtitle),...warnings,(0,markdown.e5)(figures)]},...page.sections.filter(section2=>(0,page_page.$d)(section2)>
0).map(sectionOf),{rank:0,parts:[(0,markdown.e5)(page.notes.map(note=>clean.line(note)),"### Notes")]}];return`${(0,markdown.v8)(sections,markdown.zS,`${page.name}.json`)}
`}var render_screen=__webpack_require__(27598);const GAP="  ",text_MAX_CELL=200;function pageText(page,secrets,options){const screen=(0,render_screen.d)(secrets,options),clean=(0,sanitise.F)(secrets),labelWidth=Math.max(...page.figures.map(
({label})=>label.length))+GAP.length,table2=({columns,rows})=>{const titles=columns.map(title=>title.replace(/:$/,"")),cells=rows.map(row=>row.map(cell=>clean.plain((0,page_page.IJ)(cell).text.replace(/\s+/g," "),text_MAX_CELL))),widths=titles.
map((title,at)=>cells.reduce((most,row)=>Math.max(most,row[at]?.length??0),title.length));if(widths.reduce((total,width)=>total+width+GAP.length,0)>(options.width??100))return cells.flatMap(row=>record(titles,row,screen));const pad=(cell,at)=>columns[at]?.
endsWith(":")?cell.padStart(widths[at]??0):cell.padEnd(widths[at]??0);return[titles,...cells].flatMap((row,index)=>screen.code(row.map(pad).join(GAP).trimEnd(),{lead:GAP,style:index===0?"dim":void 0}))},filled=page.sections.filter(section2=>(0,page_page.
$d)(section2)>0),sections=filled.filter(({minor})=>!minor),leftOut=filled.filter(({minor})=>minor).map(section2=>`${section2.title} (${(0,phrases.vP)((0,page_page.$d)(section2))})`);return`${[...screen.text(page.title,{style:"bold"}),...screen.
text(page.subtitle,{style:"dim"}),...page.warnings.flatMap(warning=>["",...screen.text(warning,{style:"yellow"})]),"",...page.figures.flatMap(({label,value,detail})=>screen.text(`${value} (${detail})`,{lead:label.padEnd(labelWidth)})),...sections.
flatMap(section2=>{const body="rows"in section2?table2(section2):section2.findings.flatMap(each=>text_finding(each,screen)),about=screen.text(section2.about??"",{lead:GAP,style:"dim"});return screen.section(section2.title,[...about,...body])}),
...screen.list("Notes",[...page.notes,...leftOut.length>0?[`The other formats also have: ${leftOut.join(", ")}.`]:[]])].join(`
`)}
`}function record(titles,[first="",...rest],screen){const fields=rest.flatMap((cell,at)=>cell===""?[]:`${titles[at+1]}: ${cell}`);return[...screen.text(first,{lead:"  - "}),...screen.text(fields.join(" \xB7 "),{lead:"    ",style:"dim"})]}function text_finding(shown,screen){
const lead=" ".repeat(6);return[...screen.text(shown.title,{lead:`  ${shown.priority}  `}),...screen.text(`${(0,wording.ik)(shown)} \xB7 ${shown.change.text}`,{lead,style:"dim"}),...shown.remarks.flatMap(({text})=>screen.text(text,{lead,style:"\
cyan"}))]}var prepare=__webpack_require__(67717),resolve=__webpack_require__(1973),policies=__webpack_require__(19514),terminal=__webpack_require__(71028);async function settingsAt(tip,checkout,context){const frozen={base:tip,head:tip,policy:tip,
uncommitted:!1},source=(0,prepare.Wy)(checkout.repo,context.secrets,(0,policies.g)(context,checkout));return(await(0,resolve.M)(context.given,frozen,source)).settings}async function printHistory(result,page,{format,folder},{secrets,terminal:{
out},warn}){const render={text:()=>pageText(page,secrets,out),markdown:()=>pageMarkdown(page,secrets),json:()=>(0,sanitise.F)(secrets).json(result),html:()=>pageHtml(page,secrets)};if(await out.write(render[format]()),format!=="text")for(const warning of page.
warnings)warn(warning);if(folder!==void 0){const{name}=page,files={[`${name}.json`]:render.json(),[`${name}.md`]:render.markdown(),[`${name}.html`]:render.html()};await(0,write_files.zh)(folder,files).then(()=>warn(`The page is at ${(0,external_node_path_.
join)(folder,`${name}.html`)}`),error=>warn((0,errors.bD)(error)))}return result.complete?terminal.d.pass:terminal.d.incomplete}}),34518:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,
{GJ:()=>countByGate,JH:()=>GATES,TJ:()=>lanesOf,Zp:()=>sharedTotals,ho:()=>costOf,jg:()=>spreadOf});var _core_finding_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(95278);const GATES=["P0","P1","P2"];function lanesOf({lanes}){return lanes.
length>0?lanes:["built-in checks"]}function reaches(findings,gate,status="open"){return findings.some(finding=>finding.status===status&&(0,_core_finding_js__WEBPACK_IMPORTED_MODULE_0__.jZ)(finding.priority,gate))}function countByGate(changes,counts){
const total=gate=>changes.filter(change=>counts(change,gate)).length;return{P0:total("P0"),P1:total("P1"),P2:total("P2")}}function sharedTotals(changes){return{changes:changes.length,costUsd:costOf(changes),wouldBlock:countByGate(changes,({
findings},gate)=>reaches(findings,gate)),wouldHold:countByGate(changes,({findings},gate)=>!reaches(findings,gate)&&reaches(findings,gate,"unconfirmed"))}}function costOf(items){return Math.round(items.reduce((total,{costUsd})=>total+costUsd,
0)*1e6)/1e6}function spreadOf(values){if(values.length===0)return null;const sorted=values.toSorted((a,b)=>a-b),at=index=>sorted[index]??0,middle=(sorted.length-1)/2;return{median:(at(Math.floor(middle))+at(Math.ceil(middle)))/2,p95:at(Math.
ceil(.95*sorted.length)-1)}}}),21569:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{$d:()=>sizeOf,Dy:()=>webAddress,IJ:()=>linkOf,bp:()=>share,cs:()=>spreadFigure,k0:()=>gateTable,
m5:()=>gateChart,pg:()=>explanationOf,qA:()=>shownFindings,uM:()=>linkTo});var _core_finding_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(95278),_lib_phrases_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(16709),_render_wording_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(
83112),_history_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(34518);function sizeOf(section){return("rows"in section?section.rows:section.findings).length}function linkOf(cell){return typeof cell=="string"?{text:cell}:cell}function webAddress({
url}){return url!==void 0&&/^https?:\/\//.test(url)?url:void 0}function linkTo({id:id2,title,url}){return{text:`${id2} ${title}`,url}}function shownFindings(changes,wanted,remarksOn=()=>[]){return{findings:changes.flatMap(change=>change.findings.
filter(finding=>wanted(finding,change)).map(finding=>{const{dismissal,reproduced}=finding,remarks=[...[reproduced&&"A test reproduced it.",dismissal&&`Dismissed by ${dismissal.by}: ${dismissal.reason}`].flatMap(text=>text?{text}:[]),...remarksOn(
finding,change)];return{...finding,change:linkTo(change),remarks}})).sort(_core_finding_js__WEBPACK_IMPORTED_MODULE_0__.mu)}}function explanationOf({failurePath,impact,correction}){return Object.entries({"Failure path":failurePath,Impact:impact,
"Smallest correction":correction}).filter(([,text])=>text.trim()!=="")}function share(part,whole){return part===0||whole===0?(0,_lib_phrases_js__WEBPACK_IMPORTED_MODULE_3__.vP)(part):`${(0,_lib_phrases_js__WEBPACK_IMPORTED_MODULE_3__.vP)(part)}\
 (${part/whole<.005?"<1":Math.round(100*part/whole)}%)`}function spreadFigure(label,spread,spell=_render_wording_js__WEBPACK_IMPORTED_MODULE_1__.E9){return spread?[{label,value:spell(spread.median),detail:`median; ${spell(spread.p95)} at th\
e 95th percentile`}]:[]}function gateChart({wouldBlock},of,noun){return{title:"What each gate would have blocked",caption:`Of ${(0,_lib_phrases_js__WEBPACK_IMPORTED_MODULE_3__.U9)(of,noun)}, those with an open finding at that priority or ab\
ove.`,kind:"rows",scale:of,bars:_history_js__WEBPACK_IMPORTED_MODULE_2__.JH.map(gate=>({label:`fail-on: ${gate}`,value:wouldBlock[gate],text:share(wouldBlock[gate],of),tone:gate}))}}function gateTable(totals,of,more={}){const columns=Object.
entries({"Would block":totals.wouldBlock,"Held by a claim in doubt":totals.wouldHold,...more});return{columns:["Gate",...columns.map(([title])=>`${title}:`)],rows:of===0?[]:_history_js__WEBPACK_IMPORTED_MODULE_2__.JH.map(gate=>[`fail-on: ${gate}`,
...columns.map(([,by])=>share(by[gate],of))])}}})};export{id,ids,modules};
