export const STYLE = `
:root{color-scheme:light dark;--page:#fff;--text:#1c2128;--dim:#59636e;--line:#d5dae0;--panel:#f6f8fa;
--good:#16703a;--bad:#b7232c;--warn:#845400;--added:#dcf7e3;--removed:#ffe6e4;--bar:#2f6fce}
@media(prefers-color-scheme:dark){:root{--page:#12161c;--text:#e3e8ee;--dim:#9aa5b1;--line:#343c46;--panel:#1a2028;
--good:#5fcf80;--bad:#ff8b85;--warn:#e3b341;--added:#15321f;--removed:#42191c;--bar:#6aa7ff}}
*{box-sizing:border-box}
body{margin:0 auto;padding:1.25rem 1rem 4rem;max-width:66rem;background:var(--page);color:var(--text);
font:15px/1.45 system-ui,sans-serif;overflow-wrap:anywhere}
h1{margin:0;font-size:1.6rem}
h2{margin:1.75rem 0 .6rem;font-size:1.2rem}
h3{margin:1rem 0 .4rem;font-size:1rem}
p{margin:.4rem 0}
a{color:var(--bar)}
pre,code{font:13px/1.45 ui-monospace,monospace;tab-size:4}
pre{margin:0;padding:.6rem .75rem;white-space:pre-wrap;background:var(--panel)}
pre+pre{border-top:1px solid var(--line)}
header{padding:.25rem 0 .25rem 1rem;border-left:.35rem solid}
header pre{margin:.6rem 0;max-height:18rem;overflow:auto;color:var(--text)}
header p,header dl,header ul{color:var(--text)}
header ul{margin:.5rem 0;padding-left:1.2rem}
dl{display:flex;flex-wrap:wrap;gap:.4rem 1.75rem;margin:.75rem 0 0}
dt{color:var(--dim);font-size:.8rem}
dd{margin:0;font-weight:600}
nav{display:flex;flex-wrap:wrap;gap:.25rem 1.25rem;margin-top:1rem}
details,.card{margin:.4rem 0;border:1px solid var(--line);border-radius:6px;overflow:hidden}
.card{padding:.25rem .75rem}
summary{padding:.35rem .75rem;cursor:pointer}
summary:focus-visible{outline-offset:-2px}
details>p,details>.turn{margin:.5rem .75rem}
.good{color:var(--good)}.bad{color:var(--bad)}.warn{color:var(--warn)}
.dim,header .dim{color:var(--dim);font-weight:400}
.badge{padding:0 .45rem;border:1px solid;border-radius:1rem;font-size:.8rem;font-weight:600;white-space:nowrap}
.text,li{white-space:pre-wrap}
.prompt{padding:.5rem .75rem;border-left:3px solid var(--bar);background:var(--panel)}
.turn{margin:.9rem 0}
.turn>.dim{font-size:.8rem}
.turn:target{outline:2px solid var(--bar);outline-offset:4px}
ins,del,.hunk{display:block;text-decoration:none}
ins{background:var(--added)}del{background:var(--removed)}.hunk{color:var(--dim)}
.charts{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(20rem,100%),1fr));gap:1.5rem}
figure{margin:0}
svg{display:block;width:100%;height:8rem;border-top:1px dashed var(--line);border-bottom:1px solid var(--dim)}
rect{fill:var(--bar)}svg a:hover rect{fill:var(--warn)}
.axis{display:flex;justify-content:space-between;gap:1rem;color:var(--dim);font-size:.8rem}
footer{margin-top:2.5rem;color:var(--dim);font-size:.85rem}
`
