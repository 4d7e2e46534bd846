//! What several commands use.

pub mod class_outputs;
pub mod http;
pub mod options;
pub mod report_files;
