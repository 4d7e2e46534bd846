//! Memory that a program holds and no process shows as resident.

use std::collections::{HashMap, HashSet};
use std::fs;

use super::kernel::kib_field;
use crate::process::platform::child::Process;

/// So many pipes and sockets cost nothing. We can't see how full one is, so the rest count as full.
const FREE_CHANNELS: usize = 64;
const PIPE: u64 = 64 << 10;
const SOCKET: u64 = 256 << 10;
/// Less growth in the machine's shared memory than this is not looked into.
const NOISE: u64 = 4 << 20;

#[derive(Default)]
pub struct HiddenMemory {
    /// The least shared memory that the whole machine has had since the first sample.
    least_shared: Option<u64>,
}

impl HiddenMemory {
    pub fn measure(&mut self, tree: &[Process]) -> u64 {
        self.unmapped_pages(tree) + buffers(tree)
    }

    /// A shared mapping keeps its pages after `MADV_DONTNEED`. It can hold no more than its size,
    /// nor more than the machine's shared memory has grown.
    fn unmapped_pages(&mut self, tree: &[Process]) -> u64 {
        let shared = kib_field(
            &fs::read_to_string("/proc/meminfo").unwrap_or_default(),
            "Shmem:",
        )
        .unwrap_or(0);
        let least = self
            .least_shared
            .insert(self.least_shared.unwrap_or(shared).min(shared));
        let growth = shared - *least;
        if growth < NOISE {
            return 0;
        }
        let mut sizes: HashMap<u64, u64> = HashMap::new();
        for process in tree {
            for (inode, end) in read(process, "maps").lines().filter_map(shared_mapping) {
                sizes
                    .entry(inode)
                    .and_modify(|size| *size = end.max(*size))
                    .or_insert(end);
            }
        }
        if sizes.is_empty() {
            return 0;
        }
        growth
            .min(sizes.values().sum())
            .saturating_sub(resident_shared(tree))
    }
}

/// The shared memory that the processes do show.
pub fn resident_shared(tree: &[Process]) -> u64 {
    tree.iter()
        .filter_map(|process| kib_field(&read(process, "status"), "RssShmem:"))
        .sum()
}

fn read(process: &Process, file: &str) -> String {
    let bytes = fs::read(format!("/proc/{}/{file}", process.pid.as_raw_pid())).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The inode of an anonymous shared mapping, and where in it the mapping ends.
fn shared_mapping(line: &str) -> Option<(u64, u64)> {
    let fields: Vec<_> = line
        .strip_suffix("/dev/zero (deleted)")?
        .split([' ', '-'])
        .filter(|field| !field.is_empty())
        .collect();
    let hex = |text| u64::from_str_radix(text, 16).ok();
    // The permissions between them hold dashes too.
    let [start, end, .., offset, _device, inode] = fields[..] else {
        return None;
    };
    Some((inode.parse().ok()?, hex(offset)? + hex(end)? - hex(start)?))
}

fn buffers(tree: &[Process]) -> u64 {
    let mut channels = HashSet::new();
    let mut in_flight = 0;
    for process in tree {
        let open = fs::read_dir(format!("/proc/{}/fd", process.pid.as_raw_pid()));
        for fd in open.into_iter().flatten().flatten() {
            let target = fs::read_link(fd.path())
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            if target.starts_with("pipe:") {
                channels.insert((PIPE, target));
            } else if target.starts_with("socket:") && channels.insert((SOCKET, target)) {
                let info = read(process, &format!("fdinfo/{}", fd.file_name().display()));
                in_flight += info
                    .lines()
                    .find_map(|line| line.strip_prefix("scm_fds:")?.trim().parse().ok())
                    .unwrap_or(0);
            }
        }
    }
    let mut sizes: Vec<_> = channels.into_iter().map(|(size, _)| size).collect();
    sizes.extend(std::iter::repeat_n(SOCKET, in_flight));
    sizes.sort_unstable();
    sizes.into_iter().skip(FREE_CHANNELS).sum()
}
