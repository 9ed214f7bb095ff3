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

const NEEDLE: &str = "int kthread_stop(struct task *task)\n{\n\treturn stop(task);\n}\n";

/// A stand-in for the Linux tree: as many files, and the same sizes where they are read whole.
pub fn large_tree(scratch: &Path) -> io::Result<PathBuf> {
    let tree = scratch.join("tree");
    write(&tree.join(".gitignore"), "*.o\n*.a\n*.mod.c\n.*.cmd\n/build/\n!/build/keep\n")?;
    write(&tree.join("kernel/kthread.c"), &(NEEDLE.to_owned() + &code(42_000)))?;
    for number in 0..10 {
        write(&tree.join(format!("kernel/sched/{number}.h")), &code(11_000))?;
    }
    for number in 0..2078 {
        write(&tree.join(format!("fs/{}/{number}.c", number / 20)), &code(20_000))?;
    }
    write(&tree.join("fs/journal.c"), "/* Recovers the journal after a crash in truncate. */\n")?;
    small_files(&tree.join("drivers"), 76_500)?;
    Ok(tree)
}

/// A diff of 1,000 lines that adds some of the lines of ten files under `fs`, and those files.
pub fn diff(tree: &Path) -> io::Result<(String, Vec<String>)> {
    let (mut diff, mut files) = (String::new(), Vec::new());
    for entry in walkdir::WalkDir::new(tree.join("fs")).sort_by_file_name() {
        let path = entry?.into_path();
        let Ok(text) = fs::read_to_string(&path) else { continue };
        let lines = Vec::from_iter(text.lines());
        if files.len() < 10 && lines.len() > 500 && path.extension() == Some("c".as_ref()) {
            let name = path.strip_prefix(tree).unwrap_or(&path).display().to_string();
            diff += &format!("--- a/{name}\n+++ b/{name}\n");
            for hunk in 0..7 {
                let start = lines.len() / 8 * (hunk + 1);
                diff += &format!("@@ -{},0 +{},13 @@\n", start - 13 * hunk, start + 1);
                diff.extend(lines[start..start + 13].iter().map(|line| format!("+{line}\n")));
            }
            files.push(name);
        }
    }
    Ok((diff, files))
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
