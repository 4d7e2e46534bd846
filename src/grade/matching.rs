//! Says whose each submission is. Where it could be two people's, it is neither's.

use std::fmt;

use super::directory::is_same_name;
use super::roster::Roster;
use super::sites::{self, Claim};
use crate::model::{CourseSite, SubmissionName};

pub struct Matches {
    /// For each person on the roster, the place of their submission.
    pub places: Vec<Option<usize>>,
    /// For each submission, why its owners are not all known.
    pub doubts: Vec<Option<Doubt>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    Unmatched,
    UnknownMembers,
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unmatched => "does not fit exactly one row of the roster",
            Self::UnknownMembers => {
                "may be a group's submission, and the roster does not name its other members"
            }
        })
    }
}

impl Roster {
    pub(super) fn identify(&self, submissions: &[(Option<CourseSite>, SubmissionName)]) -> Matches {
        let roster = &self.directory;
        let has_own_id = |(site, submission): &(Option<CourseSite>, SubmissionName)| {
            let person = site.and_then(|site| roster.by_site_id(site, &submission.id));
            person.is_some_and(|nth| is_same_name(&roster.people[nth].name, &submission.name))
        };
        let ids_agree = submissions.iter().any(has_own_id);
        let claim = |(site, name): &(_, _)| sites::of(*site).claim(name, roster, ids_agree);
        let claims: Vec<Claim> = submissions.iter().map(claim).collect();

        let mut own = vec![Vec::new(); roster.people.len()];
        let mut shared = own.clone();
        for (place, claim) in claims.iter().enumerate() {
            if let Some(person) = claim.owner {
                own[person].push(place);
            }
            for &person in &claim.members {
                shared[person].push(place);
            }
        }
        let mut doubts = vec![Some(Doubt::Unmatched); claims.len()];
        let mut places = Vec::new();
        for (own, shared) in own.iter().zip(&shared) {
            // A person's own submission beats their group's.
            let place = match (&own[..], &shared[..]) {
                (&[place], _) | ([], &[place]) => Some(place),
                _ => None,
            };
            if let Some(place) = place {
                doubts[place] = claims[place].lacks_members.then_some(Doubt::UnknownMembers);
            }
            places.push(place);
        }
        // A person with two submissions must not pass for one with none.
        for (own, shared) in own.iter().zip(&shared) {
            let rivals = if own.is_empty() { shared } else { own };
            for &place in rivals.iter().filter(|_| rivals.len() > 1) {
                doubts[place].get_or_insert(Doubt::Unmatched);
            }
        }
        Matches { places, doubts }
    }
}
