//! Ctrl-C, and the signals that mean the same.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::time::Instant;

/// What a shell reports for a program that Ctrl-C has ended.
pub const INTERRUPTED: u8 = 130;

static PRESSED: OnceLock<Instant> = OnceLock::new();
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);

/// The draft that is being written, for a signal to remove.
pub fn open_draft() -> MutexGuard<'static, Option<PathBuf>> {
    static DRAFT: Mutex<Option<PathBuf>> = Mutex::new(None);
    DRAFT.lock().unwrap_or_else(PoisonError::into_inner)
}

fn on_interrupt() {
    if IS_DEFERRED.load(Ordering::Relaxed) {
        PRESSED.get_or_init(Instant::now);
        return;
    }
    let draft = open_draft();
    if let Some(path) = &*draft {
        let _ = std::fs::remove_file(path);
    }
    std::process::exit(INTERRUPTED.into());
}

/// Without a handler the work is still done, so a failure to set one is no error.
pub fn catch_interrupts() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // `ctrlc` fails if the program started with a signal ignored, as `nohup` does to SIGHUP.
        if ctrlc::try_set_handler(on_interrupt).is_err() {
            #[cfg(unix)]
            let _ = catch_all_but_hangups();
        }
    });
}

#[cfg(unix)]
fn catch_all_but_hangups() -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let watch = move || signals.forever().for_each(|_| on_interrupt());
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// From now on an interrupt only notes its time, so that a round and its adapter can be ended properly.
pub fn defer_interrupts() -> &'static OnceLock<Instant> {
    IS_DEFERRED.store(true, Ordering::Relaxed);
    catch_interrupts();
    &PRESSED
}

pub fn was_interrupted() -> bool {
    PRESSED.get().is_some()
}
