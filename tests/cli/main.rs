//! End-to-end tests, through the real binary and with real child processes.

#![cfg(unix)]
#![allow(clippy::disallowed_methods)]

mod support;

mod archive;
mod assignments;
mod at_once;
mod checkers;
mod choosing;
mod class;
mod classroom;
mod cleanup;
mod comparing;
mod course_sites;
mod daily;
mod docs;
mod encodings;
mod explaining;
mod exported_classes;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod faults;
mod fill;
mod fingerprint;
mod formats;
mod functions;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod gaps;
mod generated_pages;
mod grading;
mod handed_in;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod hidden;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod honest;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod hosts;
mod icpc;
mod inline_cases;
mod interactors;
mod languages;
mod launching;
mod layers;
mod layouts;
mod learners;
mod leetcode;
mod libraries;
mod limits;
mod linked;
mod linking;
mod listening;
mod locating;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod machine;
mod named_files;
mod near_misses;
mod overrides;
mod packages;
mod packing;
mod pages;
mod planted;
mod regrading;
mod reports;
mod repository;
mod reviewing;
mod runners;
mod running;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod sandbox;
mod scoring;
mod settings;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod setup;
mod snapshots;
mod submissions;
mod terminal;
mod unit_tests;
mod upgrading;
mod verdicts;
mod warm;
mod week;
mod whole_cases;
