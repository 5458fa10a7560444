//! The program among others: output files, signals, limits and flags.

use crate::support::*;

const DEAL: &str = "deal --profile stake --server-seed demo --client-seed me";

#[test]
fn a_bare_color_flag_takes_no_file_or_command_for_its_value() {
    let file = "vectors/examples/round.json";
    let [always, never] =
        ["always", "never"].map(|when| run(&format!("round --color {when} {file}")));
    assert!(always.out.contains('\x1b') && !never.out.contains('\x1b') && never.code == 0);
    for arguments in ["--color round FILE", "round --color FILE", "round FILE --color"] {
        let ran = run(&arguments.replace("FILE", file));
        assert_eq!((ran.code, &ran.out), (0, &always.out), "{arguments}: {}", ran.err);
    }
    run(&format!("round {file} --color=sometimes")).is_refused("--color");
}

#[test]
fn a_seed_or_a_file_that_looks_like_a_flag_is_kept_in_the_command_to_repeat() {
    let folder = Folder::new();
    folder.put("in.json", example_round()).put("--color", example_round());
    for (typed, repeated) in [
        ("--threads 1 in.json --color --html=r.html -q --force --decks=8", "in.json --decks=8"),
        ("--server-seed --color in.json", "--server-seed --color in.json"),
        ("--server-seed --quiet --color in.json", "--server-seed --quiet in.json"),
        ("--server-seed -- --color in.json", "--server-seed -- in.json"),
        ("-- --color", "./--color"),
    ] {
        let result = folder.run(&format!("audit --json --quick {typed}")).json();
        assert_eq!(result["command"], format!("bjverify audit --quick {repeated}"));
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix")]
fn output_to_a_standard_stream_by_name_adds_to_a_log() {
    let record = run(DEAL).out;
    for redirection in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log"] {
        let folder = Folder::new();
        folder.put("log", "earlier\n");
        let script = format!("bjverify {DEAL} -o {redirection}; cat log");
        assert_eq!(shell(&script, &folder.path("")).out, format!("earlier\n{record}"), "{script}");
    }
}

#[cfg(not(unix))]
#[test]
#[ignore = "needs Unix"]
fn a_replaced_file_keeps_its_mode_and_a_new_one_follows_the_umask() {
    panic!("only Unix has file modes");
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode_and_a_new_one_follows_the_umask() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    let mode_after_writing = |name: &str, umask: &str| {
        let ran = shell(&format!("umask {umask}; bjverify {DEAL} -o {name}"), &folder.path(""));
        assert_eq!(ran.code, 0, "{ran:?}");
        folder.check(&format!("epoch {name}")).is("pass");
        fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777
    };
    for (mode, umask) in [(0o600, "022"), (0o664, "077")] {
        folder.put("old.json", "old");
        fs::set_permissions(folder.path("old.json"), Permissions::from_mode(mode)).unwrap();
        assert_eq!(mode_after_writing("old.json", umask), mode);
    }
    assert_eq!(mode_after_writing("shared.json", "022"), 0o644);
    assert_eq!(mode_after_writing("private.json", "077"), 0o600);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix")]
fn an_interrupted_run_leaves_the_old_file_and_no_other() {
    use std::fs;
    use std::process::Command;

    for signal in ["INT", "TERM"] {
        let folder = Folder::new();
        let files = || fs::read_dir(folder.path("")).unwrap().count();
        folder.put("out.json", "old");
        // It would write for some seconds, and is stopped as soon as it has begun.
        let mut child = Command::new(program())
            .args(format!("{DEAL} --shoes 1000000 -o out.json").split(' '))
            .current_dir(folder.path(""))
            .spawn()
            .unwrap();
        while files() == 1 {
            assert_eq!(child.try_wait().unwrap(), None, "it ended, and no draft was seen");
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        shell(&format!("kill -{signal} {}", child.id()), &folder.path(""));
        assert!(!child.wait().unwrap().success(), "{signal}");
        assert_eq!(files(), 1, "{signal}");
        assert_eq!(fs::read_to_string(folder.path("out.json")).unwrap(), "old");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn threads_that_cannot_be_started_change_no_result() {
    let folder = Folder::new();
    folder.put("bets.json", deal("duel", 1, "--shoes 50"));
    folder.put("bets.jsonl", format!("{}\n", deal("duel", 1, "--shoes 50")).repeat(500));
    let simulate = format!("simulate --rounds 2000 --server-seed {SEED} --client-seed me");
    for command in ["epoch bets.json", "convert bets.jsonl", &simulate] {
        let alone = folder.run(&format!("{command} --json --threads 1"));
        assert_eq!(alone.code, 0, "{alone:?}");
        // A gigabyte holds neither 1,024 usual stacks nor a single one of two gigabytes.
        for (stack, threads) in [(2 << 20, 1024), (2_u64 << 30, 2)] {
            let script = format!(
                "ulimit -v 1000000; RUST_MIN_STACK={stack} bjverify {command} --json --threads {threads}"
            );
            let ran = shell(&format!("{script} || exit $?"), &folder.path(""));
            assert_eq!((ran.code, &ran.out), (0, &alone.out), "{script}: {}", ran.err);
            assert_eq!(ran.err.contains("cannot start more threads"), threads == 2, "{ran:?}");
        }
    }
}
