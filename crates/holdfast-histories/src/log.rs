//! The function's log, kept with the simulation's times.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use aws_smithy_async::time::SharedTimeSource;
use tracing::Level;
use tracing::subscriber::DefaultGuard;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[derive(Clone)]
pub(crate) struct Log {
    clock: SharedTimeSource,
    start: SystemTime,
    lines: Arc<Mutex<Vec<(Duration, String)>>>,
}

impl Log {
    /// Collects on this thread until the guard is dropped. As in the function, the SDK's own events are left out.
    pub(crate) fn capture(clock: SharedTimeSource) -> (Self, DefaultGuard) {
        let log = Self { start: clock.now(), clock, lines: Arc::default() };
        let writer = log.clone();
        let lines = tracing_subscriber::fmt::layer().without_time().with_level(false).with_target(false);
        let wanted = Targets::new().with_target("holdfast", Level::TRACE);
        let subscriber = tracing_subscriber::registry().with(wanted).with(lines.with_writer(move || writer.clone()));
        (log, tracing::subscriber::set_default(subscriber))
    }

    pub(crate) fn take(&self) -> Vec<(Duration, String)> {
        std::mem::take(&mut self.lines.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The subscriber writes each event at once.
impl io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let at = self.clock.now().duration_since(self.start).unwrap_or_default();
        let line = String::from_utf8_lossy(bytes).trim().to_owned();
        self.lines.lock().unwrap_or_else(PoisonError::into_inner).push((at, line));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
