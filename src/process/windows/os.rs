//! Small questions to the operating system, for layers that must not know which one it is.

use std::fs::File;
use std::io::{self, Read};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT,
    FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES, FileBasicInfo, GetFileInformationByHandleEx,
};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
use windows_sys::Win32::System::Threading::{GetCurrentThread, GetThreadTimes};

use super::crashes;
use crate::process::{Caps, Execution, Stop};
use crate::text::units::MIB;

pub use super::console::Keyboard;
pub use super::crashes::{cause_behind, meaning_of};
pub use super::files::is_native;

pub const SYSTEM_PATHS: &[&str] = &[];

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

pub fn is_executable(path: &Path) -> bool {
    let mut start = [0; 4];
    match path.extension() {
        Some(own) => {
            ["exe", "com", "bat", "cmd"]
                .iter()
                .any(|known| own.eq_ignore_ascii_case(known))
                && path.is_file()
        }
        None => {
            File::open(path)
                .and_then(|mut file| file.read_exact(&mut start))
                .is_ok()
                && is_native(&start)
        }
    }
}

pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// Opens a file that a program left. A link there must not lead us elsewhere.
pub fn open_left_file(path: &Path) -> Option<File> {
    let file = File::options()
        .read(true)
        .custom_flags(FILE_FLAG_OPEN_REPARSE_POINT)
        .open(path)
        .ok()?;
    file.metadata().ok()?.is_file().then_some(file)
}

/// Wine keeps no account of another process's time.
pub fn measures_cpu() -> bool {
    // SAFETY: both names end in a zero, and every process has ntdll.
    static IS_WINE: LazyLock<bool> = LazyLock::new(|| unsafe {
        GetProcAddress(
            GetModuleHandleA(c"ntdll.dll".as_ptr().cast()),
            c"wine_get_version".as_ptr().cast(),
        )
        .is_some()
    });
    !*IS_WINE
}

pub fn thread_cpu_time() -> Duration {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the pointers are to locals.
    unsafe {
        GetThreadTimes(
            GetCurrentThread(),
            &mut created,
            &mut ended,
            &mut kernel,
            &mut user,
        )
    };
    let ticks =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos(100 * (ticks(kernel) + ticks(user)))
}

fn open_attributes(path: &Path, access: u32) -> io::Result<File> {
    // The flag lets a folder be opened too.
    File::options()
        .access_mode(access)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(path)
}

/// Changes with every write to a file, even one that puts its bytes and its date back.
pub fn stamp(path: &Path) -> Option<[i64; 4]> {
    let (file, mut times) = (
        open_attributes(path, FILE_READ_ATTRIBUTES).ok()?,
        FILE_BASIC_INFO::default(),
    );
    // SAFETY: the handle is open, and the buffer has the type and the size that this class of facts has.
    let is_known = unsafe {
        GetFileInformationByHandleEx(
            file.as_raw_handle(),
            FileBasicInfo,
            (&raw mut times).cast(),
            size_of_val(&times) as u32,
        ) != 0
    };
    is_known.then_some([
        times.CreationTime,
        file.metadata().ok()?.len() as i64,
        times.LastWriteTime,
        times.ChangeTime,
    ])
}

/// Marks a folder as used just now.
pub fn touch(folder: &Path) -> io::Result<()> {
    open_attributes(folder, FILE_WRITE_ATTRIBUTES)?.set_modified(SystemTime::now())
}

/// The user's temporary folder is closed to others already.
pub fn private_folder() -> io::Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix("harness-").tempdir()
}

pub fn detach(_command: &mut Command) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The executable that `name` stands for, given a search for any name.
pub fn find_tool(name: &str, search: impl Fn(&str) -> Option<PathBuf>) -> Option<PathBuf> {
    let lies_in = |path: &Path, folder: &str| {
        path.parent()
            .and_then(Path::file_name)
            .is_some_and(|own| own.eq_ignore_ascii_case(folder))
    };
    // What is there may only open the Store, or start WSL.
    let real = |name: &str| {
        search(name).filter(|path| !lies_in(path, "WindowsApps") && !lies_in(path, "System32"))
    };
    match name {
        "python3" | "python" => [name, "py", "python", "python3"]
            .into_iter()
            .find_map(real)
            .or_else(|| search(name)),
        // Git for Windows has a shell, and by default puts only git on the PATH.
        "sh" | "bash" => real(name).or_else(|| {
            let git = search("git")?;
            git.ancestors()
                .take(4)
                .map(|folder| folder.join(format!("bin/{name}.exe")))
                .find(|path| path.is_file())
        }),
        _ => search(name),
    }
}

pub fn available_memory() -> Option<u64> {
    let mut memory = MEMORYSTATUSEX {
        dwLength: size_of::<MEMORYSTATUSEX>() as u32,
        ..Default::default()
    };
    // SAFETY: the pointer is to a local that states its own size.
    (unsafe { GlobalMemoryStatusEx(&mut memory) } != 0).then_some(memory.ullAvailPhys)
}

/// Windows has no `ulimit`, and kills nothing for want of memory.
pub fn lift_soft_limits() {}

pub fn low_limits(_memory: u64, _disk: u64) -> Vec<String> {
    Vec::new()
}

pub fn out_of_memory_kills() -> Option<u64> {
    None
}

/// Why a failure of `execution` may be the machine's.
pub fn shortage(execution: &Execution, _caps: &Caps) -> Option<String> {
    if crashes::never_started(&execution.end) {
        let advice = "put the folder of its compiler's DLLs first on the PATH";
        return Some(format!("Windows could not load it; {advice}"));
    }
    let is_full = execution.stop != Some(Stop::Disk) && execution.free_disk < MIB;
    is_full.then(|| "the temporary folder is full; free some space or set TMP".into())
}
