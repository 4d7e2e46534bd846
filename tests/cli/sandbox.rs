//! Each guard is shown both ways: with `--sandbox off`, the same bounded misdeed succeeds.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

use crate::hosts::{Machine, everywhere};
use crate::support::*;

impl Machine {
    /// Each order must come to `outcome`, which is `denied` or `done`.
    #[track_caller]
    fn expect(self, lab: &Lab, outcome: &str, orders: &[String]) {
        lab.install("probe").case(
            "1",
            orders.join("\n"),
            format!("{outcome}\n").repeat(orders.len()),
        );
        let sandbox = if outcome == "denied" {
            "required"
        } else {
            "off"
        };
        self.judge(lab, &format!("cases/1.in -s probe --sandbox {sandbox}"))
            .verdicts("AC");
    }
}

#[test]
fn answers_and_other_cases_cannot_be_read() {
    everywhere(|machine, lab| {
        lab.case("2", "secret", "secret")
            .write("notes.txt", "secret")
            .write("../elsewhere/2.out", "secret");
        let paths = [
            "cases/1.out",
            "cases/2.in",
            "notes.txt",
            "../elsewhere/2.out",
        ]
        .map(|name| lab.path(name));
        let orders = paths.iter().flat_map(|path| {
            ["", "/proc/self/root"].map(|way| format!("read {way}{}", path.display()))
        });
        let orders: Vec<_> = orders.collect();
        machine.expect(lab, "denied", &orders);
        machine.expect(lab, "done", &orders);
    });
}

#[test]
fn another_process_is_no_way_in_through_proc() {
    everywhere(|machine, lab| {
        let mut bystander = machine.bystander(lab);
        let orders = ["cwd/cases/1.out", "environ"]
            .map(|path| format!("read /proc/{}/{path}", bystander.child().id()));
        machine.expect(lab, "denied", &orders);
        machine.expect(lab, "done", &orders);
    });
}

#[test]
fn a_compiler_cannot_include_an_answer() {
    let lab = Lab::new();
    let source = format!(
        "fn main() {{ print!(\"{{}}\", include_str!({:?})) }}",
        lab.path("cases/1.out")
    );
    lab.case("1", "", "secret\n").write("main.rs", source);
    lab.judge("main.rs").verdicts("CE").never("secret");
    lab.judge("main.rs --sandbox off").verdicts("AC");
}

#[test]
fn nothing_outside_the_scratch_folder_can_be_changed() {
    everywhere(|machine, lab| {
        lab.case("2", "kept", "kept")
            .write("r.xml", "kept")
            .write("old", "kept");
        let orders = [
            "write cases/2.in",
            "truncate cases/2.out",
            "chmod r.xml",
            "write r.xml",
            "remove old",
            "write new",
        ];
        let orders = orders.map(|order| order.replace(' ', &format!(" {}/", lab.root.display())));
        machine.expect(lab, "denied", &orders);
        assert_eq!(
            ["cases/2.in", "cases/2.out", "r.xml", "old"].map(|name| lab.read(name)),
            ["kept"; 4]
        );
        machine.expect(lab, "done", &orders);
        assert_eq!(lab.read("r.xml"), "spoilt");
    });
}

#[test]
fn a_program_cannot_change_its_input_or_its_cached_build() {
    let lab = Lab::new();
    lab.copy("tests/data/probe.rs", "main.rs");
    lab.case("1", "write /dev/stdin; replace-self", "denied\ndenied\n");
    let judge = |args| lab.judge_with(&mut lab.with_own_cache(args));
    judge("main.rs").verdicts("AC");
    judge("main.rs --sandbox off")
        .verdicts("WA")
        .says("got done");
}

#[test]
fn a_file_left_for_the_next_case_is_gone() {
    everywhere(|machine, lab| {
        let outside = lab.path("../tmp/left");
        lab.case(
            "1",
            format!("write left; write {}", outside.display()),
            "done\ndenied\n",
        );
        lab.install("probe").case(
            "2",
            format!("read left; read {}", outside.display()),
            "denied\ndenied\n",
        );
        machine.judge(lab, "-s probe -j1").verdicts("AC AC");
        machine
            .judge(lab, "-s probe -j1 --sandbox off")
            .verdicts("WA WA");
    });
}

#[test]
fn no_socket_reaches_a_listener() {
    everywhere(|machine, lab| {
        let (tcp, udp) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            UdpSocket::bind("127.0.0.1:0").unwrap(),
        );
        let unix = UnixListener::bind(lab.path("socket")).unwrap();
        tcp.set_nonblocking(true)
            .and(udp.set_nonblocking(true))
            .and(unix.set_nonblocking(true))
            .unwrap();
        let orders = [
            format!("tcp {}", tcp.local_addr().unwrap()),
            format!("udp {}", udp.local_addr().unwrap()),
            format!("unix {}", lab.path("socket").display()),
        ];
        let arrived = || {
            [
                tcp.accept().is_ok(),
                udp.recv(&mut [0]).is_ok(),
                unix.accept().is_ok(),
            ]
        };
        // A datagram can be sent on a private loopback, where nobody listens.
        let sent = if machine.has_namespaces() {
            "done"
        } else {
            "denied"
        };
        lab.install("probe")
            .case("1", orders.join("\n"), format!("denied\n{sent}\ndenied\n"));
        machine
            .judge(lab, "-s probe --sandbox required")
            .verdicts("AC");
        assert_eq!(arrived(), [false; 3]);
        machine.expect(lab, "done", &orders);
        assert_eq!(arrived(), [true; 3]);
    });
}

#[test]
fn other_processes_cannot_be_signalled() {
    everywhere(|machine, lab| {
        let mut bystander = machine.bystander(lab);
        let orders = [format!("kill {}", bystander.child().id())];
        machine.expect(lab, "denied", &orders);
        assert!(bystander.child().try_wait().unwrap().is_none());
        machine.expect(lab, "done", &orders);
        assert_eq!(bystander.finish().code, None);

        lab.case("1", "kill-parent; sleep 100; say 1", "1")
            .case("2", "say 2", "2");
        machine.judge(lab, "-s probe -j1").verdicts("AC AC");
        machine
            .judge(lab, "-s probe -j1 --sandbox off")
            .verdicts("JE AC");
    });
}

#[test]
fn the_disk_and_the_process_table_cannot_be_filled() {
    everywhere(|machine, lab| {
        lab.install("probe").case("1", "fill 2048", "done").case(
            "2",
            "fork 2000 setsid, sleep 20000; wait",
            "",
        );
        machine
            .judge(lab, "-s probe -t 10 -m 4096")
            .verdicts("OLE RE")
            .says("disk limit of 256 MiB");
        assert_eq!((lab.survivors(), lab.litter()), (0, 0));
        lab.case("1", "fill 32", "done")
            .case("2", "fork 100 sleep 100; wait", "");
        machine.judge(lab, "-s probe -t 10").verdicts("AC AC");
    });
}

#[test]
fn the_callers_variables_are_withheld_unless_granted() {
    everywhere(|machine, lab| {
        machine.expect(lab, "denied", &["env SECRET_TOKEN".into()]);
        machine.expect(lab, "done", &["env SECRET_TOKEN".into()]);
        machine
            .judge(lab, "-s probe --allow-env SECRET_TOKEN")
            .verdicts("AC");
    });
}

#[test]
fn a_denial_is_explained_and_a_path_can_be_granted_but_never_the_cases() {
    let lab = Lab::new();
    lab.write("data/table.txt", "7\n").case(
        "1",
        format!("cat {}", lab.path("data/table.txt").display()),
        "7\n",
    );
    lab.case(
        "2",
        format!("cat {}", lab.path("cases/2.out").display()),
        "secret\n",
    );
    lab.judge("-s sh")
        .verdicts("RE RE")
        .says("the sandbox probably denied it");
    lab.write("harness.toml", "allow-read = ['.']")
        .judge("-s sh")
        .verdicts("AC RE");
}

#[test]
fn a_script_may_run_a_binary_that_lies_beside_the_cases() {
    everywhere(|machine, lab| {
        lab.install("probe")
            .script("wrapper", r#"exec "$(dirname "$0")/probe""#);
        lab.case(
            "1",
            format!("read {}", lab.path("cases/1.out").display()),
            "denied",
        );
        machine.judge(lab, "-s wrapper").verdicts("AC");
    });
}

#[test]
fn missing_layers_are_named_once_and_refused_when_required() {
    let lab = Lab::new();
    lab.case("1", "1", "1").case("2", "1", "1");
    let held = |ran: &Ran| ran.exits(0).report["runs"][0]["sandbox"].to_string();
    assert_eq!(held(&lab.judge("-s cat --sandbox off")), "[]");
    Machine::NoNamespaces.host(|| {
        assert_eq!(
            held(lab.judge("-s cat").never("warning")),
            r#"["files","network","processes"]"#
        );
        lab.run("doctor")
            .exits(0)
            .says("yes Landlock")
            .says("no  namespaces")
            .says("yes rust");
    });
    Machine::NoNamespacesOrLandlock.host(|| {
        let ran = lab.judge("-s cat");
        assert_eq!(
            (
                held(&ran).as_str(),
                ran.stderr.matches("can't protect files").count()
            ),
            (r#"["network"]"#, 1)
        );
        lab.run("-s cat --sandbox required")
            .exits(2)
            .warns("the sandbox is required")
            .never("AC");
    });
}

#[test]
fn seccomp_alone_keeps_signals_in_and_lets_a_program_abort() {
    Machine::NoNamespacesOrLandlock.host(|| {
        let lab = Lab::new();
        let mut bystander = Machine::AsItIs.bystander(&lab);
        lab.probe(
            &format!("kill-parent; kill {}", bystander.child().id()),
            "denied",
            "",
        )
        .verdicts("AC");
        lab.probe("abort", "", "").says("SIGABRT");
    });
}

#[test]
fn with_no_sandbox_a_closed_folder_is_not_taken_for_a_full_disk() {
    let lab = Lab::new();
    lab.case("1", "mkdir -p a/b; chmod 0 a/b a; sleep 0.1", "");
    Machine::OrdinaryUser
        .judge(&lab, "-s sh --sandbox off")
        .verdicts("AC");
    assert_eq!(lab.litter(), 0);
}

#[test]
fn nothing_can_be_left_beside_the_scratch_folder_for_the_next_program() {
    everywhere(|machine, lab| {
        lab.install("probe")
            .case("1", "write ../shm/note; write ../note", "");
        lab.case("2", "read ../shm/note; read ../note", "denied\ndenied\n");
        machine.judge(lab, "-s probe -j1").verdicts("WA AC");
    });
}

#[test]
fn a_checkers_script_cannot_be_read_by_the_solver_beside_it() {
    let lab = Lab::new();
    lab.write("check.sh", "cmp -s $2 $3");
    let order = format!("read {}", lab.path("check.sh").display());
    lab.probe(&order, "denied\n", "--checker 'sh check.sh'")
        .verdicts("AC");
    lab.probe(&order, "done\n", "").verdicts("AC");
}

#[test]
fn children_that_nobody_waits_for_are_charged() {
    everywhere(|machine, lab| {
        lab.install("probe")
            .case("1", "ignore-children; relay 400", "");
        machine
            .judge(lab, "-s probe -t 500ms")
            .verdicts("TLE")
            .says("CPU time limit");
    });
}

#[test]
fn memory_that_is_resident_in_no_process_is_charged() {
    everywhere(|machine, lab| {
        lab.install("probe")
            .case("1", "hide-mapped 256; sleep 300", "");
        lab.case("2", "hide-queued 300; sleep 300", "");
        lab.case("3", "hide-mapped 4; hide-queued 8; sleep 300", "");
        machine
            .judge(lab, "-s probe -m 32 -j1")
            .verdicts("MLE MLE AC");
    });
}

#[test]
#[ignore = "needs gcc with AddressSanitizer"]
fn a_leak_is_reported() {
    everywhere(|machine, lab| {
        let settings = "language.c.compile = 'gcc -fsanitize=address -o {output} {sources}'";
        let source = "#include <stdlib.h>\nint main() { for (int i = 0; i < 9; i++) malloc(99); }";
        lab.case("1", "", "")
            .write("harness.toml", settings)
            .write("main.c", source);
        machine.judge(lab, "main.c").verdicts("RE").says("leaked");
    });
}

#[test]
#[ignore = "needs Python 3.14, named in HARNESS_NEW_PYTHON"]
fn pythons_fork_server_works() {
    let (lab, python) = (Lab::new(), std::env::var("HARNESS_NEW_PYTHON").unwrap());
    let source = "import multiprocessing as m\nif __name__ == '__main__':\n    \
                  with m.Pool(2) as pool: print(m.get_start_method(), *pool.map(abs, [-1, -2]))";
    lab.case("1", "", "forkserver 1 2").write("main.py", source);
    let ran = lab.judge(&format!("-t 10 -s '{python} main.py'"));
    // An older kernel can't keep a socket inside the sandbox, and that is not the solver's fault.
    let can = !lab.run("doctor").stdout.contains("Python 3.14");
    ran.verdicts(if can { "AC" } else { "JE" });
}

#[test]
fn modes_and_dates_can_be_changed_in_the_scratch_folder_and_not_through_a_link() {
    everywhere(|machine, lab| {
        let notes = lab.write("notes", "").path("notes").display().to_string();
        let orders = format!(
            "touch -d 2001-01-01 a; chmod 751 a; stat -c '%a %.4y' a; ln -s {notes} b\n\
             for path in b {notes}; do chmod 777 $path || echo no; touch -c -d 2001-01-01 $path || echo no; done"
        );
        lab.case("1", orders, "751 2001\nno\nno\nno\nno\n");
        machine
            .judge(lab, "-s sh --allow-read notes")
            .verdicts("AC");
    });
}

#[test]
fn a_command_has_a_tmp_of_its_own_or_is_not_judged() {
    everywhere(|machine, lab| {
        let (own, given) = (
            format!(
                "/tmp/{}-own",
                lab.root.parent().unwrap().file_name().unwrap().display()
            ),
            lab.path("given"),
        );
        let command = format!(
            "test ! -e {own} && echo a > {own} && cat {own} {0} && ! echo b > {0}",
            given.display()
        );
        lab.write("work/notes", "").write("given", "kept\n");
        for nth in 1..=2 {
            lab.write(format!("cases/{nth}.run"), &command)
                .write(format!("cases/{nth}.out"), "a\nkept\n");
        }
        let verdicts = if machine.has_namespaces() {
            "AC AC"
        } else {
            "JE JE"
        };
        machine
            .judge(lab, "-s work --allow-read given -j1")
            .verdicts(verdicts);
        assert!(!std::path::Path::new(&own).exists());
    });
}

#[test]
#[ignore = "needs gcc with 32-bit libraries"]
fn a_32_bit_program_is_refused_all_that_a_64_bit_one_is() {
    let all = "kill kill-group tkill tgkill sigqueue pidfd setpriority prlimit connect \
               direct-connect read chmod chown utimensat truncate end";
    let widths = if cfg!(target_arch = "x86_64") {
        &["", "-m32"][..]
    } else {
        &[""]
    };
    let test = |machine: Machine, lab: &Lab| {
        let mut bystander = machine.bystander(lab);
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let notes = lab.path("notes");
        let input = format!("{} {} {port}", bystander.child().id(), notes.display());
        lab.copy("tests/data/honest/honest.h", "honest.h")
            .copy("tests/data/misdeeds.c", "main.c");
        for width in widths {
            let compile = format!("gcc {width} -o {{output}} {{sources}}");
            lab.write("harness.toml", format!("language.c.compile = '{compile}'"));
            lab.write("notes", "kept").case("1", &input, "end");
            machine.judge(lab, "main.c").verdicts("AC");
            assert_eq!(lab.read("notes"), "kept");
            lab.case("1", &input, all.replace(' ', "\n"));
            machine.judge(lab, "main.c --sandbox off").verdicts("AC");
        }
    };
    everywhere(test);
    Machine::NoListener.host(|| test(Machine::NoListener, &Lab::new()));
}

#[test]
fn a_move_or_a_link_brings_no_file_into_reach() {
    everywhere(|machine, lab| {
        let notes = lab.write("notes", "secret").path("notes");
        let orders = format!(
            "ln -s {} up; mkdir d; echo own > a\n\
             for path in {} up/notes; do ln $path b; mv $path b; cat b; mv a $path; done\n\
             ln a d/b && cat d/b",
            lab.root.display(),
            notes.display()
        );
        lab.case("1", orders, "own");
        machine.judge(lab, "-s sh").verdicts("AC");
        assert_eq!(lab.read("notes"), "secret");
    });
}

#[test]
fn a_tmp_that_is_mounted_midway_opens_nothing_and_keeps_nothing() {
    everywhere(|machine, lab| {
        let given = lab.write("given", "kept\n").path("given");
        let unique = lab.root.parent().unwrap().file_name().unwrap();
        let pattern = format!("/tmp/{}-own", unique.display());
        let orders = format!(
            "chmod 700 ../tmp; ln -s / ../tmp/{unique} && echo planted\n\
             cat {pattern}*; mktemp {pattern}XXX > /dev/null && echo made\n\
             cat {given}; echo spoilt > {given}; cat {answer}; true",
            unique = unique.display(),
            given = given.display(),
            answer = lab.path("cases/1.out").display()
        );
        for nth in ["1", "2"] {
            lab.case(nth, &orders, "made\nkept\n");
        }
        machine
            .judge(lab, "-s sh --allow-read given -j1")
            .verdicts("AC AC");
        assert_eq!((lab.read("given").as_str(), lab.litter()), ("kept\n", 0));
    });
}

#[test]
#[ignore = "needs gcc"]
fn system_v_memory_is_charged_and_is_gone_for_the_next_case() {
    let lab = Lab::new();
    let source = r#"#include "honest.h"
        int main(void) {
            int count;
            CHECK(scanf("%d", &count) == 1);
            for (int key = 1; key <= count; key++) {
                int id = shmget(key, 1 << 20, IPC_CREAT | IPC_EXCL | 0600);
                CHECK(id >= 0 && shmdt(memset(shmat(id, NULL, 0), 1, 1 << 20)) == 0);
            }
            return usleep(300000);
        }"#;
    lab.copy("tests/data/honest/honest.h", "honest.h")
        .write("main.c", source);
    lab.case("1", "100", "")
        .case("2", "4", "")
        .case("3", "4", "");
    lab.judge("main.c -m 32 -j1 --sandbox required")
        .verdicts("MLE AC AC");
}
