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

pub fn catch_interrupts() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler the work is still done, so its failure is no error.
        let _ = ctrlc::set_handler(|| {
            if IS_DEFERRED.load(Ordering::Relaxed) {
                PRESSED.get_or_init(Instant::now);
                return;
            }
            let draft = open_draft();
            if let Some(path) = &*draft {
                let _ = std::fs::remove_file(path);
            }
            std::process::exit(INTERRUPTED.into());
        });
    });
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
