//! What the layers below the terminal know of the progress bar.

/// Shows long work to whoever waits for it.
pub trait Progress: Sync {
    fn begin(&self, doing: &'static str, pieces: usize);
    fn advance(&self);
    fn note(&self, message: &str);
}
