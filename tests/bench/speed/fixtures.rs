//! Generated input for the benchmark.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const CODE: &str = "\
/* Returns how many of the queued items are ready to run. */
static int count_ready(const struct queue *queue, unsigned long now)
{
\tint ready = 0;

\tfor (size_t i = 0; i < queue->length; i++)
\t\tready += queue->items[i].due <= now;
\treturn ready;
}

";

/// A stand-in for the Linux tree: as many files, and the same sizes where they are read whole.
pub fn large_tree(scratch: &Path) -> io::Result<PathBuf> {
    let tree = scratch.join("tree");
    write(&tree.join(".gitignore"), "*.o\n*.a\n*.mod.c\n.*.cmd\n/build/\n!/build/keep\n")?;
    write(&tree.join("kernel/kthread.c"), &code(42_000))?;
    for number in 0..10 {
        write(&tree.join(format!("kernel/sched/{number}.h")), &code(11_000))?;
    }
    for number in 0..2078 {
        write(&tree.join(format!("fs/{}/{number}.c", number / 20)), &code(20_000))?;
    }
    small_files(&tree.join("drivers"), 76_500)?;
    Ok(tree)
}

/// Writes `count` files, sixteen to a directory, and returns their paths from `folder`.
pub fn small_files(folder: &Path, count: usize) -> io::Result<Vec<String>> {
    let file = |number: usize| {
        let name = format!("{}/{number}.c", number / 16);
        write(&folder.join(&name), &code(number * 7919 % 2000)).map(|()| name)
    };
    (0..count).map(file).collect()
}

/// Writes a log of about `bytes`, and returns its number of lines.
pub fn log(path: &Path, bytes: usize) -> io::Result<usize> {
    const LINES: usize = 10_000;
    let chunk = "2026-01-01T00:00:00Z INFO request served path=/index.html status=200 bytes=5120\n"
        .repeat(LINES);
    let (mut log, chunks) = (File::create(path)?, bytes.div_ceil(chunk.len()));
    (0..chunks).try_for_each(|_| log.write_all(chunk.as_bytes()))?;
    Ok(chunks * LINES)
}

fn code(bytes: usize) -> String {
    CODE.chars().cycle().take(bytes).collect()
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text)
}
