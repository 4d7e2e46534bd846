//! Decides which problem a suite is linked to, and adds that problem's cases to the suite's own.

use std::path::Path;

use anyhow::Result;

use super::archive::{Archive, how_to_set_one};
use super::project::Project;
use super::roots::CASE_FOLDERS;
use crate::config::ProblemId;
use crate::model::Reason;
use crate::suite::Layers;
use crate::suite::formats::{Draft, LinkedProblem, Request};
use crate::suite::statement::Statement;

/// Which links count.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    All,
    /// Only a suite's own `problem` key. No README decides what a class is graded on.
    SuiteKeys,
    None,
}

pub struct Linker {
    pub links: Links,
    pub archive: Archive,
}

pub struct Link {
    pub id: ProblemId,
    pub reason: Reason,
    statement: Option<Statement>,
    /// The folder's README is about another problem, and so are its cases.
    is_foreign: bool,
}

impl Linker {
    pub fn new(project: &Project, links: Links) -> Self {
        let archive = Archive::new(&project.options);
        Self { links, archive }
    }

    pub fn link_of(&self, folder: &Path, layers: &Layers) -> Option<Link> {
        let keys = [
            (&layers.flags.problem, Reason::CommandLine),
            (&layers.own.problem, Reason::Settings),
            (&layers.top.problem, Reason::Settings),
        ];
        let keys = match self.links {
            Links::All => &keys[..],
            Links::SuiteKeys => &keys[1..2],
            Links::None => return None,
        };
        let named = keys
            .iter()
            .find_map(|(key, reason)| Some((&key.as_ref()?.0, *reason)));
        if named.is_none() && self.links != Links::All {
            return None;
        }
        let is_case_folder = CASE_FOLDERS.iter().any(|name| folder.ends_with(name));
        let home = folder.parent().filter(|_| is_case_folder).unwrap_or(folder);
        let mut statement = Statement::in_folder(home);
        let (id, reason) = match named {
            Some((id, reason)) => (id.clone()?, reason),
            None => (statement.as_ref()?.problem.clone(), Reason::Format),
        };
        let is_foreign =
            statement.take_if(|it| it.problem != id).is_some() && reason == Reason::CommandLine;
        Some(Link {
            id,
            reason,
            statement,
            is_foreign,
        })
    }

    /// The problem's draft, with the cases of `own`. A warning that concerns every problem goes into `warnings`, once.
    pub fn read(
        &mut self,
        link: &Link,
        mut own: Draft,
        request: &Request,
        warnings: &mut Vec<String>,
    ) -> Result<Draft> {
        let Link { id, reason, .. } = link;
        let folder = match reason {
            Reason::CommandLine if id.is_for_archive() => Some(self.archive.require(id)?),
            _ => self.archive.find(id)?,
        };
        let mut lack = format!("the archive has no problem {id}; paste a case with `harness add`");
        if id.is_for_archive() && !self.archive.is_set() {
            lack = "no archive is set".into();
            if !warnings.contains(&how_to_set_one()) {
                warnings.insert(0, how_to_set_one());
            }
        }
        if link.is_foreign {
            own = Draft::default();
        }
        let problem = LinkedProblem {
            id,
            statement: link.statement.as_ref(),
            archived: folder.as_deref().ok_or(lack.as_str()),
        };
        problem.read(own, request)
    }
}
