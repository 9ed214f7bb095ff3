//! Times HTML reduction against tokenizing alone, and on hostile pages of two sizes.
//!
//! `cargo bench --bench html` uses a generated 1 MB manual; `cargo bench --bench html -- FILE...`
//! uses those pages. Ten times the hostile input should take about ten times as long.

#![allow(clippy::print_stdout)]

use std::hint::black_box;
use std::time::Instant;
use std::{env, fs, io};

use html5ever::tokenizer::{BufferQueue, Token, TokenSink, TokenSinkResult, Tokenizer};
use refinject::internals::html;

const MIB: usize = 1 << 20;

/// A name, then what fills the first half of the page and what fills the second.
const HOSTILE: [(&str, &str, &str); 19] = [
    ("deep blocks", "<div>", "a</div>"),
    ("stray end tags", "<div><b>", "</i></p></li>"),
    ("deep lists", "<ul><li>a", "<li>b"),
    ("deep quotes", "<blockquote>a", "<p>b"),
    ("deep tables", "<table><tr><td>a", "<td>"),
    ("deep headings", "<h1><b id=t> ", "</b><button>a</button></h1>"),
    ("deep articles", "<article class=comment>a", "<main>b"),
    ("deep links", "<a href=#t> <div>", "¶</a>"),
    ("tiny paragraphs", "<p>a", "<p>b"),
    ("attributes", "<p a=b ", "id=c class=d "),
    ("class names", "<p class='", "side-bar "),
    ("backticks", "<pre>`", "`"),
    ("entities", "&amp;", "&notin"),
    ("unknown tags", "<x-a><x-b>", "</x-c>"),
    ("reopened styles", "<p><b id=a><i id=b><u id=c><s id=d>", "<p>a"),
    ("misnested styles", "<b><div><i>a", "</b><p></i>"),
    ("leaked markers", "<table><td><object></table>", "<b></b>"),
    ("merged cells", "<table><tr>", "<td rowspan=0 colspan=999>a<tr>"),
    ("deep formulas", "<math><mfrac>", "<mi>a</mi>"),
];

fn main() -> io::Result<()> {
    let paths: Vec<_> = env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if paths.is_empty() {
        compare("generated manual", &manual(1_000_000));
        HOSTILE.into_iter().for_each(time_hostile);
    }
    for path in paths {
        compare(&path, &String::from_utf8_lossy(&fs::read(&path)?));
    }
    Ok(())
}

fn compare(name: &str, page: &str) {
    let floor = best_milliseconds(30, || tokenize(page));
    let reduced = best_milliseconds(30, || drop(black_box(html::reduce(page, None))));
    let (size, ratio) = (page.len(), reduced / floor);
    println!(
        "{name}: {size} bytes, tokenize {floor:.2} ms, reduce {reduced:.2} ms, ratio {ratio:.2}"
    );
}

fn time_hostile((name, first, second): (&str, &str, &str)) {
    let [small, large] = [MIB / 2, 5 * MIB].map(|size| {
        let half = |unit: &str| unit.repeat(size / 2 / unit.len());
        let page = half(first) + &half(second) + "'>";
        let time =
            |fragment| best_milliseconds(3, || drop(black_box(html::reduce(&page, fragment))));
        time(None).max(time(Some("t")))
    });
    println!("{name:16} 0.5 MiB {small:6.1} ms   5 MiB {large:6.1} ms");
}

fn best_milliseconds(runs: usize, work: impl Fn()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1000.0
    };
    (0..runs).map(time).fold(f64::INFINITY, f64::min)
}

struct Discard;

impl TokenSink for Discard {
    type Handle = ();

    fn process_token(&self, token: Token, _: u64) -> TokenSinkResult<()> {
        black_box(token);
        TokenSinkResult::Continue
    }
}

fn tokenize(page: &str) {
    let queue = BufferQueue::default();
    queue.push_back(page.into());
    let _ = Tokenizer::new(Discard, Default::default()).feed(&queue);
}

fn manual(size: usize) -> String {
    let mut page = String::from("<title>Manual</title><nav><a href=/>Home</a></nav><main>");
    while page.len() < size {
        let id = page.len();
        page += &format!(
            r##"<section id="s{id}"><h2>Topic {id}<a class="headerlink" href="#s{id}">¶</a></h2>
<p>The <a class="reference internal" href="api.html#open"><code>open()</code></a> call takes a
path &amp; a mode, and returns a handle that stays valid <em>until it is closed</em>. It fails if
the path names a directory, or if the mode asks for more than the file allows.</p>
<ul class="simple"><li><p>Reading is the default.</p></li><li><p>Writing truncates.</p></li></ul>
<div class="highlight"><pre><span class="k">with</span> <span class="n">open</span>(path) as f:
    <span class="n">print</span>(f.read())</pre></div>
<table><tr><th>Mode</th><th>Meaning</th></tr><tr><td>r</td><td>Read</td></tr></table></section>
"##
        );
    }
    page
}
