//! Keeps the supervisor's resident memory small, since its peak is the floor of every program's.

use std::fs;

/// Smaller pieces cost milliseconds at each start.
const PIECE: usize = 16 << 10;

/// A page fault maps the whole cached folio around it, which can be megabytes of our code, but
/// never reaches past its own mapping. So the code's mappings are cut into small ones, by marking
/// every other piece. A child that is forked afterwards starts with none of them resident.
pub fn narrow() {
    let piece = PIECE.max(rustix::param::page_size());
    for line in fs::read_to_string("/proc/self/maps")
        .unwrap_or_default()
        .lines()
    {
        let mut fields = line
            .split([' ', '-'])
            .map(|field| usize::from_str_radix(field, 16));
        let (Some(Ok(start)), Some(Ok(end))) = (fields.next(), fields.next()) else {
            continue;
        };
        let is_code = line.contains(" r-") && line.contains('/');
        if !is_code || end - start <= 2 * piece {
            continue;
        }
        for at in (start..end).step_by(2 * piece) {
            // SAFETY: the range is mapped, and the advice changes only what a core dump holds.
            unsafe {
                libc::madvise(
                    at as *mut libc::c_void,
                    piece.min(end - at),
                    libc::MADV_DONTDUMP,
                )
            };
        }
    }
}
