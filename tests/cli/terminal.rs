//! What changes when the streams are a terminal, which util-linux's `script` provides.

#![cfg(target_os = "linux")]

use std::time::Duration;

use crate::project::*;
use crate::server::*;

fn on_a_terminal(project: &Project, command: &str) -> String {
    project.shell(&format!("script -qec '{command}' /dev/null")).out
}

#[test]
fn marks_are_coloured_and_content_is_harmless() {
    if has("script") {
        let project = Project::with(&[("a", "\x1b[2J")]);
        let screen = on_a_terminal(&project, "refinject @a");
        assert!(
            screen.contains("1\t␛[2J\r\n") && screen.contains("  \x1b[32mv\x1b[0m a  "),
            "{screen:?}"
        );
        assert!(!on_a_terminal(&project, "NO_COLOR=1 refinject @a").contains('\x1b'));
        assert!(project.run("@a", &[]).out.contains("\x1b[2J"));
    }
}

#[test]
fn waiting_for_a_typed_prompt_says_how_to_end_it() {
    if has("script") {
        let screen = on_a_terminal(&Project::new(), "refinject -q");
        assert_eq!(screen, "Type the prompt, then press Ctrl-D on a line of its own.\r\n");
    }
}

#[test]
fn slow_work_shows_progress_and_clears_it() {
    if has("script") {
        let project = Project::new();
        let screen_file = project.top.join("screen");
        // The answer waits for the progress line, however long that takes to show.
        let server = Server::new(move |_, client| {
            while !std::fs::read_to_string(&screen_file)?.contains("requested") {
                std::thread::sleep(Duration::from_millis(20));
            }
            reply(client, "200 OK", PLAIN, b"x")
        });
        let command = format!("refinject -n --timeout=60 {} @{}", server.allow, server.url);
        let screen = project.shell(&format!("script -fqec '{command}' ../screen")).out;
        assert!(
            screen.contains("\r\x1b[KWorking... 1 URL requested\r\x1b[KInjected 1 source"),
            "{screen:?}"
        );
    }
}
