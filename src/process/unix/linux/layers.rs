//! Installs the mechanisms that this kernel has, and says what they protect.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;

use rustix::process::{Signal, set_parent_process_death_signal};

use super::features::Features;
use super::filter::Filter;
use super::{files, gaps, rules};
use crate::model::Protection;
use crate::process::Isolation;
use crate::process::platform::wire;

pub struct Layers {
    pub features: Features,
    /// The filter that each program adds for itself, if any.
    pub own_filter: Filter,
    namespaces: io::Result<()>,
    landlock: io::Result<i64>,
    seccomp: io::Result<()>,
}

impl Layers {
    pub fn install(
        namespaces: io::Result<()>,
        online: bool,
        root: &Path,
        reaper: &UnixStream,
    ) -> Self {
        // Seccomp and Landlock both need this, and it keeps root from regaining its powers.
        let landlock = rustix::thread::set_no_new_privs(true)
            .map_err(io::Error::from)
            .and(files::version());
        let mut features = Features {
            namespaces: namespaces.is_ok(),
            landlock: landlock.as_ref().map_or(0, |&version| version),
            listener: true,
            online,
        };
        let common = |features| Filter::compile(|call| rules::common(call, features));
        let mut own_filter = Filter::default();
        let seccomp = match common(features).install_with_listener() {
            Ok(listener) => {
                // Without the listener we could kill nothing.
                _ = set_parent_process_death_signal(Some(Signal::KILL));
                File::open(root).and_then(|root| {
                    wire::send(reaper, &features, &[listener.as_fd(), root.as_fd()])
                })
            }
            // A process may have only one listener, and some containers have taken it.
            Err(_) => {
                features.listener = false;
                let installed = common(features).install();
                if installed.is_ok() && !features.namespaces {
                    own_filter = Filter::compile(|call| rules::of_program(call, features));
                }
                installed
            }
        };
        Self {
            features,
            own_filter,
            namespaces,
            landlock,
            seccomp,
        }
    }

    fn gives(&self, protection: Protection) -> bool {
        let Features { namespaces, .. } = self.features;
        self.seccomp.is_ok()
            && match protection {
                Protection::Files => self.features.limits_files(),
                Protection::Network => !self.features.online,
                Protection::Processes => self.features.limits_files() || namespaces,
            }
    }

    pub fn isolation(&self) -> Isolation {
        let version = self.features.landlock;
        let landlock = format!("version {version}; limits the files in reach");
        let seccomp = "refuses the network, and changes of mode outside scratch";
        let namespaces = "hide other processes; scratch is in memory, and the loopback is private";
        let mut protections = Protection::ALL.to_vec();
        protections.retain(|&each| self.gives(each));
        Isolation {
            protections,
            layers: vec![
                layer("Landlock", &self.landlock, &landlock),
                layer("seccomp", &self.seccomp, seccomp),
                layer("namespaces", &self.namespaces, namespaces),
            ],
            gaps: match self.seccomp {
                Ok(()) => gaps::list(self.features),
                Err(_) => Vec::new(),
            },
        }
    }
}

fn layer<T>(name: &str, found: &io::Result<T>, gives: &str) -> (String, Result<String, String>) {
    let state = match found {
        Ok(_) => Ok(gives.into()),
        Err(error) => Err(error.to_string()),
    };
    (name.into(), state)
}
