//! A problem on a judge's site, as a link, a name such as `boj/1000`, or Baekjoon's bare number.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use crate::engines::{self, Engine};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProblemId {
    /// The folder of the archive, such as `boj`, or one of the constants below.
    pub site: String,
    pub id: String,
}

pub const BAEKJOON: &str = "boj";
pub const PROGRAMMERS: &str = "programmers";
pub const LEETCODE: &str = "leetcode";
const SWEA: &str = "swea";
const CODETREE: &str = "codetree";

/// Each site, and what follows `//` in the address of a problem there.
#[rustfmt::skip]
const ADDRESSES: [(&str, &str); 6] = [
    (BAEKJOON, r"acmicpc\.net/problem/(\d+)"),
    (BAEKJOON, r"(?:boj\.kr|icpc\.me)/(\d+)"),
    (PROGRAMMERS, r"programmers\.co\.kr/learn/courses/\d+/lessons/(\d+)"),
    (LEETCODE, r"leetcode(?:\.com|\.cn|-cn\.com)/(?:contest/[\w-]+/)?problems/([\w-]+)"),
    (SWEA, r"swexpertacademy\.com/[^?]*\?(?:.*&)?contestProbId=([\w-]+)"),
    (CODETREE, r"codetree\.ai/(?:[^?#]*/)?problems/([\w-]+)"),
];

const ENGINES: [(&str, &str, &str); 2] = [
    (BAEKJOON, "17837", "new-game-2"),
    (CODETREE, "magical-forest-exploration", "magical-forest"),
];

impl ProblemId {
    fn new(site: &str, id: &str) -> Self {
        Self {
            site: site.into(),
            id: id.into(),
        }
    }

    pub fn of_address(address: &str) -> Option<Self> {
        static PATTERNS: LazyLock<[(&str, Regex); 6]> = LazyLock::new(|| {
            ADDRESSES.map(|(site, rest)| {
                let pattern = format!(r"^(?:https?://)?(?:[a-z]+\.)?{rest}(?:[/?#&]|$)");
                (site, Regex::new(&pattern).expect("a valid pattern"))
            })
        });
        let mut patterns = PATTERNS.iter();
        patterns.find_map(|(site, pattern)| {
            Some(Self::new(site, &pattern.captures(address.trim())?[1]))
        })
    }

    /// An empty text names no problem, so that it can undo a README's link.
    pub fn parse(text: &str) -> Result<Option<Self>, String> {
        let name = text.trim().trim_matches('/');
        let is_name = |part: &str| {
            let is_plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
            !part.is_empty() && !part.starts_with('.') && part.chars().all(is_plain)
        };
        if name.is_empty() {
            Ok(None)
        } else if name.bytes().all(|byte| byte.is_ascii_digit()) {
            Ok(Some(Self::new(BAEKJOON, name)))
        } else if let Some(problem) = Self::of_address(name) {
            Ok(Some(problem))
        } else if let Some((site, id)) = name.split_once('/')
            && name.split('/').all(is_name)
        {
            Ok(Some(Self::new(site, id)))
        } else {
            Err("that is not a problem's name; write its address, its Baekjoon number, or its site and its number, such as boj/1000".into())
        }
    }

    pub fn engine(&self) -> Option<&'static Engine> {
        let mut all = ENGINES.iter();
        let (.., name) = all.find(|(site, id, _)| self.site == *site && self.id == *id)?;
        engines::find(name).ok()
    }

    /// Whether its cases would come from the archive.
    pub fn is_for_archive(&self) -> bool {
        ![PROGRAMMERS, LEETCODE, SWEA, CODETREE].contains(&&*self.site) && self.engine().is_none()
    }
}

impl fmt::Display for ProblemId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.site, self.id)
    }
}

#[cfg(test)]
mod tests {
    use super::ProblemId;

    #[test]
    fn a_problem_is_named_in_several_ways() {
        #[rustfmt::skip]
        let table = [
            ("1000", "boj/1000"),
            ("koi/2024/1/", "koi/2024/1"),
            ("https://www.acmicpc.net/problem/1912", "boj/1912"),
            ("boj.kr/7", "boj/7"),
            ("https://school.programmers.co.kr/learn/courses/30/lessons/42586?language=cpp", "programmers/42586"),
            ("https://leetcode.com/problems/two-sum/description/", "leetcode/two-sum"),
            ("https://www.codetree.ai/ko/frequent-problems/problems/magical-forest-exploration/description", "codetree/magical-forest-exploration"),
            ("https://www.acmicpc.net/problem/tags", "refused"),
            ("https://www.acmicpc.net/source/1000", "refused"),
            ("https://example.org/?from=acmicpc.net/problem/1", "refused"),
            ("boj/../x", "refused"),
            ("two-sum", "refused"),
        ];
        for (text, wanted) in table {
            let found =
                ProblemId::parse(text).map_or("refused".into(), |it| it.unwrap().to_string());
            assert_eq!(found, wanted, "{text}");
        }
    }
}
