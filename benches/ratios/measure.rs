//! Whole processes on the clock, and the baselines from the reference folder.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_bjverify");

pub struct Bench {
    pub shared: PathBuf,
    /// Commands run here, so that they can name files without a path.
    pub folder: &'static Path,
}

/// What one run took.
pub struct Peak {
    pub megabytes: f64,
    pub seconds: f64,
}

pub fn seconds(command: &mut Command) -> f64 {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    assert!(status.code().is_some_and(|code| code != 2), "{command:?} failed");
    start.elapsed().as_secs_f64()
}

pub fn last_number(command: &mut Command) -> f64 {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    String::from_utf8_lossy(&output.stdout)
        .split_whitespace()
        .last()
        .and_then(|word| word.parse().ok())
        .unwrap()
}

/// A shared machine's speed swings within minutes, so each ratio has both of its sides measured
/// back to back.
pub fn pairs(label: &str, count: usize, ratio: impl FnMut() -> f64) {
    let mut ratios: Vec<f64> = std::iter::repeat_with(ratio).take(count).collect();
    ratios.sort_by(f64::total_cmp);
    println!(
        "  {label:<58}{:>10.2}   ({:.2} to {:.2})",
        ratios[count / 2],
        ratios[0],
        ratios[count - 1]
    );
}

impl Bench {
    pub fn new() -> Self {
        let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
        Self {
            shared: std::env::var_os("BJVERIFY_SHARED").map_or_else(beside, PathBuf::from),
            folder: Path::new(env!("CARGO_TARGET_TMPDIR")),
        }
    }

    pub fn time(&self, arguments: &str) -> f64 {
        seconds(Command::new(PROGRAM).args(arguments.split_whitespace()).current_dir(self.folder))
    }

    pub fn peak(&self, arguments: &str) -> Peak {
        let script = "import resource, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, check=True); print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";
        let (mut python, start) = (Command::new("python3"), Instant::now());
        python
            .args(["-c", script, PROGRAM])
            .args(arguments.split_whitespace())
            .current_dir(self.folder);
        Peak {
            megabytes: last_number(&mut python) * 1024.0 / 1e6,
            seconds: start.elapsed().as_secs_f64(),
        }
    }

    /// The most SHA-256 compressions a second that one core gives.
    pub fn hashing_limit(&self) -> f64 {
        let (source, program) =
            (self.shared.join("bench/sha256_limit.c"), self.folder.join("sha256_limit"));
        if !program.exists() {
            seconds(
                Command::new("cc")
                    .args(["-O3", "-march=native"])
                    .arg(source)
                    .args(["-lm", "-o"])
                    .arg(&program),
            );
        }
        last_number(&mut Command::new(program))
    }

    pub fn node_shoes_a_second(&self) -> f64 {
        last_number(Command::new("node").arg(self.shared.join("bench/node_shoes.mjs")))
    }

    /// The full-size LIQD capture, rebuilt from its seeds.
    pub fn capture(&self) -> &'static str {
        let (liqd, name) = (self.shared.join("liqd"), "capture.json");
        if !self.folder.join(name).exists() {
            seconds(
                Command::new("python3")
                    .arg(liqd.join("rebuild.py"))
                    .arg(liqd.join("seeds.json"))
                    .arg(self.folder.join(name)),
            );
        }
        name
    }
}
