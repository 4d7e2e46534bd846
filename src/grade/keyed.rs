//! A suite, with the keys of what is stored about it.

use crate::fingerprint::{self, Fingerprint};
use crate::judge::{Judge, PreparedSuite};
use crate::model::SuiteInfo;

pub struct KeyedSuite<'a> {
    pub prepared: PreparedSuite<'a>,
    /// Of all that its cases share: the settings, the checker and the interactor.
    pub shared: Fingerprint,
    pub cases: Vec<Fingerprint>,
    /// Of all its cases, with their ids.
    pub whole: Fingerprint,
}

impl<'a> KeyedSuite<'a> {
    pub fn new(judge: &Judge, prepared: PreparedSuite<'a>) -> Self {
        let judges: Vec<_> = prepared
            .builds
            .iter()
            .map(|build| judge.builder.fingerprint(build))
            .collect();
        let settings = fingerprint::of_settings(&prepared.suite.settings);
        let shared = Fingerprint::of("judging")
            .add("settings", settings)
            .add("judges", judges)
            .finish();
        let cases = judge.case_fingerprints(prepared.suite);
        Self {
            whole: prepared.portable_fingerprint(&cases),
            prepared,
            shared,
            cases,
        }
    }

    pub fn info(&self) -> SuiteInfo {
        let suite = self.prepared.suite;
        SuiteInfo {
            hash: Some(self.whole.to_string()),
            lacks_reference: suite.settings.reference.is_none() && suite.settings.engine.is_none(),
            ..suite.info()
        }
    }
}
