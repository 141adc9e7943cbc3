//! One test or more for each promise under "Safety" in docs/web.md.

use bivouac_web::{Limits, Options, Server};
use serde_json::json;

use crate::{API, GM, Game, PARTY, Seat, client};

const PLAYER_PAGES: [&str; 4] = ["", "/journal", "/charts", "/rules"];
const GM_PAGES: [&str; 7] =
    ["/actions", "/keys", "/players", "/file", "/backup", "/download?what=campaign", "/journal/2/amend"];
const WRITES: [&str; 6] = ["/act", "/preview", "/answer", "/rules/change", "/players", "/script"];

#[test]
fn only_this_machine_can_connect_without_lan() {
    let folder = tempfile::tempdir().unwrap();
    let ip = |lan| Server::bind(Options { lan, ..client::options(folder.path()) }).unwrap().address().ip();
    assert!(ip(false).is_loopback());
    assert!(ip(true).is_unspecified());
}

#[test]
fn nothing_is_shown_or_changed_without_a_link() {
    let game = Game::under("srd-2014");
    let (tom, revision) = (game.player(1), game.revision());
    let form = format!("revision={revision}&line=damage+Tom+1&name=X&rules=srd-2014&gm=yes&script=undo");
    let seen_by_both = PLAYER_PAGES.into_iter().chain(["/events", "/sheet/1", "/why?who=Tom&of=hp", "/do?do=damage"]);
    let mut reads: Vec<_> = seen_by_both.flat_map(|page| [GM, &tom.base].map(|base| format!("{base}{page}"))).collect();
    reads.extend(GM_PAGES.map(|page| format!("{GM}{page}")));
    reads.extend(["", "/actions", "/journal", "/events"].map(|path| format!("{API}{path}")));
    reads.extend(["/", "/new?rules=rally", "/api/campaigns", "/c/Nonesuch"].map(String::from));
    let mut writes = WRITES.map(|path| format!("{GM}{path}")).to_vec();
    writes.extend(["/new", "/demo", "/bring", "/rename", "/put-away", "/bring-back"].map(String::from));
    writes.extend(["/commands", "/answers", "/waiting/1"].map(|path| format!("{API}{path}")));
    for key in ["", "0123456789abcdef0123456789abcdef", &game.server.key[..31]] {
        let stranger = Seat { key: key.to_owned(), ..game.gm() };
        let reads = reads.iter().map(|path| (path, stranger.send("GET", path, "")));
        for (path, reply) in reads.chain(writes.iter().map(|path| (path, stranger.send("POST", path, &form)))) {
            assert_eq!(reply.status, 401, "{path}");
            assert!(!reply.body.contains("Tom") && !reply.body.contains("Game"), "{path}");
        }
    }
    assert_eq!(game.revision(), revision);
}

#[test]
fn a_link_becomes_a_cookie_that_scripts_cannot_read() {
    let game = Game::under("srd-2014");
    for seat in [game.gm(), game.player(2)] {
        let reply = game.server.connect().send("GET", &format!("{}?key={}", seat.base, seat.key), "", &[], "");
        let (cookie, attributes) = reply.header("set-cookie").unwrap().split_once(';').unwrap();
        assert!(attributes.contains("HttpOnly") && attributes.contains("SameSite"));
        assert_eq!(game.server.connect().send("GET", &seat.base, "", &[format!("Cookie: {cookie}")], "").status, 200);
    }
}

#[test]
fn a_revoked_link_is_dead_at_once_and_for_good() {
    let game = Game::under("srd-2014");
    let (tom, ana) = (game.player(1), game.player(2));
    let mut screen = tom.screen();
    screen.event();
    assert_eq!(game.gm().form("/players", &[("who", "1")]).status, 200);
    assert!(screen.event().starts_with("event: revoked"));
    assert_eq!(screen.event(), "");
    let status = |seat: &Seat| seat.send("GET", &seat.base, "").status;
    assert_eq!([status(&tom), status(&ana), status(&game.player(1))], [401, 200, 200]);

    let old = game.gm();
    let reply = old.form("/players", &[("gm", "yes")]);
    assert_eq!(status(&old), 401);
    let new = reply.header("x-bivouac-next").unwrap().split_once("key=").unwrap().1.to_owned();
    let game = game.restart();
    assert_eq!(game.server.key, new);
    let renewed = Server::bind(Options { new_link: true, ..client::options(game.folder.path()) }).unwrap();
    assert!(!renewed.link().contains(&new));
    assert_eq!(status(&game.gm()), 401);
}

#[test]
fn no_copy_of_a_campaign_holds_a_link_or_opens_to_one() {
    let game = Game::under("srd-2014");
    let tom = game.player(1);
    let download = |path| game.gm().send("GET", &format!("{GM}{path}"), "").bytes;
    for copy in [std::fs::read(game.file()).unwrap(), download("/backup"), download("/download?what=campaign")] {
        let copy = String::from_utf8_lossy(&copy);
        assert!(copy.contains("Tom") && !copy.contains(&tom.key) && !copy.contains(&game.server.key));
    }
    std::fs::copy(game.file(), game.file().with_file_name("Copy.bivouac")).unwrap();
    assert_eq!(tom.send("GET", "/c/Copy/p/1", "").status, 401);
}

#[test]
fn foreign_hosts_and_origins_are_refused() {
    let game = Game::under("srd-2014");
    let port = game.server.port;
    let send = |host: &str, origin: &str| {
        let mut connection = game.server.connect();
        connection.host = host.to_owned();
        let body = format!("revision={}&line=damage+Tom+1", game.revision());
        connection.send("POST", &format!("{GM}/act"), &game.server.key, &[format!("Origin: {origin}")], &body).status
    };
    let own = format!("127.0.0.1:{port}");
    for host in ["table.example", "localhost.example", "127.0.0.1.example", "192.0.2.7", "x@127.0.0.1", ""] {
        assert_eq!(send(&format!("{host}:{port}"), &format!("http://{host}:{port}")), 403, "{host}");
    }
    for origin in ["http://table.example", "null", "http://127.0.0.1:1", &format!("https://{own}")] {
        assert_eq!(send(&own, origin), 403, "{origin}");
    }
    assert_eq!(game.value("Tom", "hp"), "40");
    assert_eq!(send(&own, &format!("http://{own}")), 200);
    assert_eq!(send(&format!("localhost:{port}"), &format!("http://localhost:{port}")), 200);
}

#[test]
fn a_player_cannot_act_for_another() {
    let game = Game::under("srd-2014 --set dice=table");
    let (tom, ana, revision) = (game.player(1), game.player(2), game.revision());
    let lines = ["use Ana slot-1", "damage Ana 1", "heal Tom,Ana 1", "rest short", "undo", "set Tom hp=1", "strike 2"];
    for line in
        lines.into_iter().chain(["rules with gritty", "death-save Tom --roll death-save=20", "use Tom x --force"])
    {
        assert_eq!(tom.command(line), 403, "{line}");
        assert_eq!(tom.form("/act", &[("line", line)]).status, 403, "{line}");
        assert_eq!(tom.form("/preview", &[("line", line)]).status, 403, "{line}");
    }
    assert_eq!(tom.form("/act", &[("do", "use"), ("all.#1", "Ana"), ("all.#2", "slot-1")]).status, 403);
    assert_eq!(tom.form("/rules/change", &[("with", "gritty")]).status, 404);
    assert_eq!(tom.send("POST", "/put-away", "campaign=Game").status, 401);
    assert_eq!(tom.form("/act", &[("line", "get Ana hp")]).status, 403);
    for path in GM_PAGES.iter().chain(&PLAYER_PAGES).map(|page| format!("{GM}{page}")).chain([ana.base.clone()]) {
        assert_eq!(tom.send("GET", &path, "").status, 403, "{path}");
    }
    assert_eq!(tom.send("GET", &format!("{}/sheet/2", tom.base), "").status, 404);
    assert_eq!(game.revision(), revision);

    assert_eq!(game.gm().command("exhaust Ana --dc 10"), 202);
    let (question, waiting) = (&ana.questions()[0]["id"], &ana.api("")["waiting"][0]["id"]);
    assert!(tom.questions().is_empty());
    assert_eq!(tom.post("/answers", json!({ "question": question, "answer": "1" })).0, 403);
    for method in ["DELETE", "POST"] {
        assert_eq!(ana.send(method, &format!("{API}/waiting/{}", waiting.as_str().unwrap()), "").status, 403);
    }
    assert_eq!((ana.answer("1"), ana.command("use Ana slot-1")), (200, 200));
}

#[test]
fn secret_rolls_reach_no_player() {
    let party = ["add Tom --max-hp 40 --max-spirit 10", "add Ana --max-hp 30 --max-spirit 10", "damage Tom,Ana 9"];
    let game = Game::after("realm-of-strife --set dice=table", &party, Limits::default());
    let (gm, tom) = (game.gm(), game.player(1));
    let mut streams = [tom.screen(), tom.stream(&format!("{API}/events"))];
    let mut look = || {
        let pages = ["", "/journal", "/charts", "/sheet/1"].map(|page| tom.page(page));
        let replies = ["", "/journal"].map(|path| tom.api(path).to_string());
        [&pages[..], &replies, &[streams[1].event()]].concat().concat().to_lowercase()
    };
    let mut seen = look();
    assert_eq!(gm.command("rest full --site barn --first-watch Ana --danger 7319"), 400);
    assert_eq!(gm.command("rest full --site barn --first-watch Ana --danger 37"), 202);
    for (name, face) in [("encounter", "97"), ("encounter", "91")] {
        assert_eq!(gm.questions()[0]["name"], name);
        assert_eq!(tom.api("")["waiting"], json!([]));
        seen += &look();
        gm.answer(face);
    }
    seen += &look();
    while !seen.contains("latest-5") || !seen.contains("data: <") {
        seen += &streams[0].event().to_lowercase();
    }
    let known = gm.page("/journal").to_lowercase();
    for secret in ["97 on", "91 on", "d100", "danger", "encounter"] {
        assert!(known.contains(secret) && !seen.contains(secret), "{secret}");
    }
    assert!(gm.api("")["party"]["keys"]["ambushed"].is_string() && !seen.contains("ambushed"));
    assert!(seen.contains("tom") && !seen.contains("21/30"), "only their own sheet");
}

#[test]
fn an_ambush_and_the_danger_of_a_camp_reach_no_player() {
    let night = ["add Tom --max-hp 40", "camp --danger 37", "rest full --encounter first"];
    let game = Game::after("realm-of-strife", &night, Limits::default());
    let all = |seat: Seat| {
        let first_event = seat.screen().event();
        [seat.page(""), seat.page("/journal"), seat.api("").to_string(), seat.api("/journal").to_string(), first_event]
            .map(|text| text.to_lowercase())
    };
    assert!(all(game.gm()).iter().all(|text| text.contains("ambush")));
    for text in all(game.player(1)) {
        assert!(text.contains("interrupted") && !text.contains("ambush") && !text.contains("danger"), "{text}");
    }
}

#[test]
fn a_stale_or_repeated_submission_never_applies_twice() {
    let game = Game::under("srd-2014 --set dice=table");
    let (gm, seen) = (game.gm(), game.revision().to_string());
    let hit = || gm.form("/act", &[("line", "damage Tom 3"), ("revision", &seen)]).status;
    let mut statuses = std::thread::scope(|scope| [(); 6].map(|()| scope.spawn(hit)).map(|sent| sent.join().unwrap()));
    statuses.sort();
    assert_eq!(statuses, [200, 409, 409, 409, 409, 409]);
    assert_eq!(gm.send("POST", &format!("{GM}/act"), "line=damage+Tom+3").status, 400);
    assert_eq!(game.value("Tom", "hp"), "37");
    game.in_terminal("undo");
    assert_eq!(hit(), 409, "though the sheets are as they were");

    assert_eq!([gm.command("exhaust Tom --dc 10"), gm.command("exhaust Tom --dc 10")], [202, 409]);
    let answer = json!({ "question": gm.questions()[0]["id"], "answer": "1" });
    assert_eq!([gm.post("/answers", answer.clone()).0, gm.post("/answers", answer).0], [200, 409]);
    assert_eq!(game.value("Tom", "exhaustion"), "1");
}

#[test]
fn names_and_notes_stay_text_under_a_strict_policy() {
    let game = Game::under("srd-2014");
    let (gm, tom) = (game.gm(), game.player(1));
    let name = "<b onclick>\"'&`<i>`";
    assert_eq!(gm.form("/act", &[("do", "rename"), ("all.#1", "Tom"), ("all.#2", name)]).status, 200);
    assert_eq!(gm.form("/act", &[("do", "exhaust"), ("all.#1", name), ("all.cause", "<b onclick>")]).status, 200);
    let pages = ["", "/journal", "/charts", "/players", "/sheet/1", "/do?do=rest+long", "/journal/5/amend"];
    let refusal = gm.form("/act", &[("line", "damage '<b onclick>x' 1")]).body;
    for html in pages.map(|page| gm.page(page)).into_iter().chain([tom.page(""), tom.screen().event(), refusal]) {
        assert!(html.contains("&lt;b onclick&gt;") && !html.contains("<b onclick"), "{html}");
    }
    for path in [GM, API, "/nonesuch"] {
        let reply = gm.send("GET", path, "");
        let policy = reply.header("content-security-policy").unwrap();
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe") && !policy.contains('*'));
        assert_eq!(reply.header("x-content-type-options"), Some("nosniff"));
    }
}

#[test]
fn sizes_rates_and_screens_are_limited() {
    let game = Game::after("srd-2014", &PARTY, Limits { body: 1024, burst: 12, per_second: 0, screens: 2 });
    let gm = game.gm();
    let large = gm.form("/act", &[("line", &"x".repeat(1024))]);
    assert!(large.status == 413 && large.body.contains("1 KiB"));
    let chunked = ["Transfer-Encoding: chunked", "Content-Type: application/json"].map(String::from);
    let chunks = format!("\r\n800\r\n{}\r\n0", " ".repeat(0x800));
    let reply = game.server.connect().send(
        "POST",
        &format!("{API}/commands"),
        &gm.key,
        &[&chunked[..], &[chunks]].concat(),
        "",
    );
    assert_eq!(reply.status, 413);
    let _open = [gm.screen(), gm.screen()];
    assert_eq!(gm.send("GET", &format!("{GM}/events"), "").status, 429);
    let replies: Vec<_> = (0..8).map(|_| gm.send("GET", API, "")).collect();
    assert_eq!((replies[6].status, replies[7].status, replies[7].header("retry-after")), (200, 429, Some("1")));
}
