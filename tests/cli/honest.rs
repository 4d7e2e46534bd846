//! Right programs pass in every sandbox. One that meets a gap on `doctor`'s list gets `JE`.

use std::path::Path;

use crate::hosts::Machine;
use crate::support::*;

/// Programs that can't pass where `doctor` says this.
const GAPS: &[(&str, &str)] = &[
    ("tcp.c", "listen on the loopback"),
    ("udp.c", "listen on the loopback"),
    ("web_server.py", "listen on the loopback"),
    ("unix_socket.c", "listen on a Unix socket"),
    ("system_v_memory.c", "System V"),
    ("system_v_messages.c", "System V"),
    ("message_queue.c", "POSIX message queue"),
    ("tracer.c", "can't trace"),
    ("mkdtemp.c", "a name in /tmp"),
    ("TempFile.java", "a name in /tmp"),
];

/// Teachers' commands, with the gap that stops them.
#[rustfmt::skip]
const PROJECTS: &[(&str, &str, Option<&str>)] = &[
    ("make -sj2 files popen", "./files", None),
    ("cc -g -o a tmpfile.c", "valgrind -q --error-exitcode=1 ./a", None),
    ("cc -c kill_child.c && ar rc a.a kill_child.o && cc -o b a.a && install -s b a", "./a", None),
    ("mkdir d && cp -p fifo.c honest.h d && tar cf t d && rm -r d && tar xf t && cc -o a d/fifo.c", "./a", None),
    ("printf 'module a\\n' > go.mod && printf 'package main\\nimport \"os\"\\nfunc main() { os.Stdout.WriteString(\"ok\") }' > a.go && rm *.c && go build -o a .", "./a", None),
    #[cfg(target_arch = "x86_64")]
    ("for name in files job_control threads timers sem_open; do cc -m32 -pthread -o $name $name.c; done", "sh -c './files && ./job_control && ./threads && ./timers && ./sem_open' | uniq -c | sed 's/^ *5 //'", None),
    #[cfg(target_arch = "x86_64")]
    ("cc -m32 -o a system_v_memory.c", "./a", Some("System V")),
    #[cfg(target_arch = "x86_64")]
    ("cc -m32 -o a tcp.c", "./a", Some("32-bit")),
];

fn names() -> Vec<String> {
    let folder = Path::new(REPO).join("tests/data/honest");
    let names = files(&folder).into_iter();
    names
        .map(|path| path.file_name().unwrap().to_str().unwrap().into())
        .filter(|name| name != "honest.h")
        .collect()
}

fn suite_passes(machine: Machine) {
    machine.host(|| {
        let doctor = machine.run(&Lab::new(), "doctor").stdout;
        let mut wrong = Vec::new();
        let mut check = |name: &str, ran: Ran, gap: Option<&str>| {
            let gap = gap.filter(|gap| doctor.contains(gap));
            let wanted = if gap.is_some() { "JE" } else { "AC" };
            let is_explained = gap.is_none_or(|gap| ran.column("message")[0].contains(gap));
            if ran.column("verdict") != [wanted; 2] || !is_explained {
                wrong.push(format!("{name}: wanted {wanted}, got {ran}"));
            }
        };
        // One worker runs both cases, so the second meets whatever the first has left.
        let options = "-j1 -t 20 --no-diagnosis";
        assert!(names().len() >= 30);
        for name in names() {
            let lab = Lab::new();
            lab.case("1", "", "ok").case("2", "", "ok");
            lab.write("harness.toml", SH);
            for file in [&name, "honest.h"] {
                lab.copy(&format!("tests/data/honest/{file}"), file);
            }
            let gap = GAPS.iter().find(|(program, _)| *program == name);
            let ran = machine.judge(&lab, &format!("{name} {options}"));
            check(&name, ran, gap.map(|(_, gap)| *gap));
        }
        for (build, run, gap) in PROJECTS {
            let lab = Lab::new();
            lab.case("1", "", "ok").case("2", "", "ok");
            let settings = format!("build = '''{build} '''\nrun = '''{run} '''");
            lab.write("harness.toml", settings);
            lab.copy("tests/data/honest", "work");
            check(
                build,
                machine.judge(&lab, &format!("-s work {options}")),
                *gap,
            );
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    });
}

macro_rules! on_each {
    ($($name:ident: $machine:ident,)*) => {$(
        #[test]
        #[ignore = "needs gcc with 32-bit libraries, Python, a JDK, Go, make and valgrind"]
        fn $name() {
            suite_passes(Machine::$machine);
        }
    )*};
}

on_each! {
    on_this_kernel: AsItIs,
    without_namespaces: NoNamespaces,
    without_namespaces_or_landlock: NoNamespacesOrLandlock,
    as_on_ubuntu_22_04: Ubuntu2204,
    as_on_ubuntu_24_04: Ubuntu2404,
    as_in_docker_on_ubuntu_22_04: DockerOn2204,
}
