//! A program and all that it starts, in a job object. When its handle closes, even by our own death, they end.

use std::collections::HashMap;
use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_JOB_MEMORY,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
    PROCESS_SYNCHRONIZE, PROCESS_VM_READ, WaitForSingleObject,
};

use crate::process::MAX_PROCESSES;

/// Windows refuses more processes than this. It is over our own cap, so that passing that can be seen.
const ROOM: usize = MAX_PROCESSES + 8;

#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    /// `Child` does not give the thread that `ResumeThread` would need.
    fn NtResumeProcess(process: RawHandle) -> i32;
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for the list.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; ROOM],
}

pub struct Tree {
    job: OwnedHandle,
    pub first: Child,
    /// As last seen. A handle keeps a process's peak readable after its end.
    others: HashMap<usize, OwnedHandle>,
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// The resident bytes now, and at their peak.
fn working_set(process: RawHandle) -> (u64, u64) {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the caller holds the handle, and the size is the buffer's. A failure leaves the zeros.
    unsafe { K32GetProcessMemoryInfo(process, &mut counters, size_of_val(&counters) as u32) };
    (
        counters.WorkingSetSize as u64,
        counters.PeakWorkingSetSize as u64,
    )
}

impl Tree {
    /// An allocation fails once `most_committed` bytes are promised, touched or not.
    pub fn start(command: &mut Command, most_committed: u64) -> io::Result<Self> {
        // SAFETY: both arguments may be null, and the new handle is ours alone.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
            JobMemoryLimit: most_committed as usize,
            ..Default::default()
        };
        limits.BasicLimitInformation.ActiveProcessLimit = ROOM as u32;
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_ACTIVE_PROCESS
            | JOB_OBJECT_LIMIT_JOB_MEMORY;
        // SAFETY: the handle is open, and the buffer has the type and the size that this class of limits has.
        check(unsafe {
            SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        // It must be in the job before it can start another. In a group of its own, Ctrl-C passes it by.
        let mut first = command
            .creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP)
            .spawn()?;
        // SAFETY: both handles are open.
        let started =
            check(unsafe { AssignProcessToJobObject(job.as_raw_handle(), first.as_raw_handle()) })
                .and_then(|()| {
                    // SAFETY: as above.
                    match unsafe { NtResumeProcess(first.as_raw_handle()) } {
                        0.. => Ok(()),
                        status => Err(io::Error::other(format!(
                            "it could not be resumed ({status:#X})"
                        ))),
                    }
                });
        started.inspect_err(|_| _ = first.kill())?;
        Ok(Self {
            job,
            first,
            others: HashMap::new(),
        })
    }

    /// # Safety
    /// `T` must be the plain structure that `class` fills in.
    unsafe fn query<T>(&self, class: i32, into: &mut T) {
        // SAFETY: the handle is open, and the size is the buffer's. A failure leaves it as it was.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                class,
                std::ptr::from_mut(into).cast(),
                size_of::<T>() as u32,
                null_mut(),
            )
        };
    }

    /// Of every member, living or gone.
    pub fn cpu(&self) -> Duration {
        let mut accounts = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: that is this class's structure.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut accounts) };
        Duration::from_nanos(100 * (accounts.TotalUserTime + accounts.TotalKernelTime) as u64)
    }

    /// As [`Self::memory`] last saw them. The job's own count may keep one that has ended, while a handle to it is open.
    pub fn processes(&self) -> usize {
        1 + self.others.len()
    }

    /// The resident bytes of all now, or of any one at its peak. The job's own peak counts untouched arrays, as no jury does.
    pub fn memory(&mut self) -> u64 {
        let mut members = Members {
            assigned: 0,
            listed: 0,
            ids: [0; ROOM],
        };
        // SAFETY: that is this class's structure.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut members) };
        let ids = &members.ids[..ROOM.min(members.listed as usize)];
        for &id in ids {
            if id != self.first.id() as usize && !self.others.contains_key(&id) {
                let access =
                    PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
                // SAFETY: the call takes only numbers, and the new handle is ours alone.
                let opened =
                    unsafe { HandleOrNull::from_raw_handle(OpenProcess(access, 0, id as u32)) };
                self.others
                    .extend(OwnedHandle::try_from(opened).map(|handle| (id, handle)));
            }
        }
        let (mut sum, mut peak) = working_set(self.first.as_raw_handle());
        self.others.retain(|id, handle| {
            let ((now, own_peak), is_alive) =
                (working_set(handle.as_raw_handle()), ids.contains(id));
            (sum, peak) = (sum + if is_alive { now } else { 0 }, peak.max(own_peak));
            is_alive
        });
        sum.max(peak)
    }

    pub fn wait(&self, most: Duration) {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.first.as_raw_handle(), most.as_millis() as u32) };
    }

    /// Returns when all are gone, so that their files can be removed.
    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        for process in self
            .others
            .values()
            .map(AsRawHandle::as_raw_handle)
            .chain([self.first.as_raw_handle()])
        {
            // SAFETY: the handle is open.
            unsafe { WaitForSingleObject(process, 5000) };
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.kill();
    }
}
