//! Sets a program's stack, which on Windows is a field of its executable and 1 or 2 MiB by default.

/// Each thread reserves as much, and a 32-bit program has few addresses.
const LARGEST: [u64; 2] = [256 << 20, 2 << 30];

/// Changes `SizeOfStackReserve`, if `image` is in the PE format.
pub fn set(image: &mut [u8], bytes: u64) -> Option<()> {
    let header = u32::from_le_bytes(*image.get(0x3C..)?.first_chunk()?) as usize;
    let (signature, rest) = image.get_mut(header..)?.split_at_mut_checked(24)?;
    let is_wide = match rest
        .first_chunk()
        .filter(|_| signature.starts_with(b"PE\0\0"))?
    {
        [0x0B, 0x01] => false,
        [0x0B, 0x02] => true,
        _ => return None,
    };
    let (bytes, width) = (
        bytes.clamp(0x10000, LARGEST[usize::from(is_wide)]) & !0xFFFF,
        if is_wide { 8 } else { 4 },
    );
    rest.get_mut(72..72 + width)?
        .copy_from_slice(&bytes.to_le_bytes()[..width]);
    Some(())
}
