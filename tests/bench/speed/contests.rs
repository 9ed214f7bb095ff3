//! The jobs that run in the large tree, each with its floor and the packers that can do it too.

pub struct Contest {
    pub name: &'static str,
    /// Where it runs, below the tree.
    pub folder: &'static str,
    pub prompt: &'static str,
    pub flags: &'static [&'static str],
    pub floor: &'static [&'static str],
    pub pairs: usize,
    pub rivals: &'static [&'static [&'static str]],
}

const QUESTION: &str = "@. how does the journal recover after a crash during truncate?";
const SEARCH: &[&str] = &["rg", "-ci", "journal|recover|crash|truncat", "."];

pub const CONTESTS: &[Contest] = &[
    Contest {
        name: "one file",
        folder: ".",
        prompt: "@kernel/kthread.c explain",
        flags: &[],
        floor: &["cat", "kernel/kthread.c"],
        pairs: 301,
        rivals: &[
            &["yek", "kernel/kthread.c"],
            &["repomix", "kernel", "--include=kthread.c", "--output-show-line-numbers", "--stdout"],
        ],
    },
    Contest {
        name: "whole folder",
        folder: "fs",
        prompt: "@. explain",
        flags: &["--dirs=contents", "--budget=1000M"],
        floor: &["sh", "-c", "find . -type f -print0 | xargs -0 cat"],
        pairs: 21,
        rivals: &[
            &["yek", "--max-size=1000MB", "."],
            &["repomix", ".", "--output-show-line-numbers", "--stdout"],
        ],
    },
    Contest {
        name: "whole tree, 2 MiB budget",
        folder: ".",
        prompt: "@. explain",
        flags: &["--format=markers"],
        floor: &["find", ".", "-type", "f"],
        pairs: 21,
        // The others have no budget.
        rivals: &[&["yek", "--max-size=2MB", "."]],
    },
    Contest {
        name: "narrow glob",
        folder: ".",
        prompt: "@kernel/sched/*.h explain",
        flags: &[],
        floor: &["sh", "-c", "cat kernel/sched/*.h"],
        pairs: 101,
        rivals: &[&["yek", "kernel/sched/*.h"]],
    },
    Contest {
        name: "one definition",
        folder: ".",
        prompt: "@kernel/kthread.c#kthread_stop",
        flags: &[],
        floor: &["ctags", "-f", "-", "kernel/kthread.c"],
        pairs: 51,
        rivals: &[],
    },
    Contest {
        name: "a definition anywhere",
        folder: ".",
        prompt: "@**#kthread_stop",
        flags: &[],
        floor: &["rg", "-lw", "kthread_stop", "."],
        pairs: 7,
        rivals: &[],
    },
    Contest {
        name: "fit a folder",
        folder: "fs",
        prompt: QUESTION,
        flags: &["--fit"],
        floor: SEARCH,
        pairs: 21,
        rivals: &[],
    },
    Contest {
        name: "fit the tree",
        folder: ".",
        prompt: QUESTION,
        flags: &["--fit"],
        floor: SEARCH,
        pairs: 7,
        rivals: &[],
    },
    Contest {
        name: "auto, a question",
        folder: ".",
        prompt: "how does the journal recover after a crash during truncate?",
        flags: &["--auto"],
        floor: SEARCH,
        pairs: 7,
        rivals: &[],
    },
    Contest {
        name: "auto, a definition",
        folder: ".",
        prompt: "change @kernel/kthread.c#kthread_park",
        flags: &["--auto"],
        floor: &["rg", "-lw", "kthread_park", "."],
        pairs: 7,
        rivals: &[],
    },
    Contest {
        name: "auto, an error",
        folder: ".",
        prompt: "why?\nmm/oom_kill.c:343:2: error: oops\n",
        flags: &["--auto"],
        floor: &["rg", "-lw", "oom_badness", "."],
        pairs: 7,
        rivals: &[],
    },
    Contest {
        name: "a completion",
        folder: ".",
        prompt: "",
        flags: &["--complete", "@drivers/"],
        floor: &["ls", "drivers"],
        pairs: 301,
        rivals: &[],
    },
];
