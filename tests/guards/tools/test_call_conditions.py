"""`target`, `branch`, `cwd` and `project-has` in command rules. No command is run."""

from pathlib import Path

import pytest

from support.policies import write_policy


def deny(**keys):
    write_policy(
        Path.home(),
        "[command.team]\naction = 'deny'\n"
        + "\n".join(f"{k.replace('_', '-')} = {v}" for k, v in keys.items()),
    )


def verdicts(judge, expected):
    assert {command: judge.verdict(command) for command in expected} == expected


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_a_push_aims_at_its_destination(clean):
    deny(argv='["git", "push"]', target='["main"]')
    stopped = [
        "git push",
        "git push -u origin HEAD",
        'git push origin "$(git branch --show-current)"',
        "b=$(git rev-parse --abbrev-ref HEAD); git push origin $b",
        "git push origin feature/wip:refs/heads/main",
        "git push origin feature/wip main",
        "git push --all",
        "git switch feature/wip && git switch - && git push",
        "cd src && git push origin @",
        "git subtree push --prefix src origin main",
        "git subtree -P src push origin feature/wip:main",
    ]
    passing = [
        "git push origin feature/wip",
        "git push origin main:review",
        "git push --tags",
        "git subtree push --prefix src origin main:pages",
        "git push origin tag main",
        "git switch -c topic && git push",
        'git checkout feature/wip && git push origin "$(git branch --show-current)"',
    ]
    unknown = ['git push origin "$BRANCH"', 'git switch "$(cat /nowhere)" && git push', "ssh host git push"]
    verdicts(
        clean,
        {**dict.fromkeys(stopped, "deny"), **dict.fromkeys(passing, "pass"), **dict.fromkeys(unknown, "ask")},
    )
    assert "not known" in clean.message(unknown[0])


def test_a_push_follows_gits_settings(clean):
    deny(argv='["git", "push"]', target='["main"]')
    clean.git("switch", "feature/wip")
    clean.git("config", "branch.feature/wip.merge", "refs/heads/main")
    verdicts(
        clean,
        {
            "git push": "pass",
            "git -c push.default=upstream push": "deny",
            "git switch main && git push": "deny",
        },
    )
    clean.git("config", "remote.origin.push", "HEAD:main")
    verdicts(clean, {"git push": "deny", "git push fork": "pass"})


def test_the_kube_context(dirty, monkeypatch):
    deny(argv='[["kubectl", "helm"], ["apply", "upgrade"]]', target='["prod*"]')
    assert dirty.verdict("kubectl apply -f a.yaml") == "ask"
    write(dirty.home / ".kube/config", 'contexts:\n- name: dev\ncurrent-context: "prod-eu" # chosen\r\n')
    write(dirty.home / "dev.json", '{"kind": "Config", "current-context": "dev"}')
    write(dirty.home / "empty.yaml", 'current-context: ""\n')
    verdicts(
        dirty,
        {
            "kubectl apply -f a.yaml": "deny",
            "helm upgrade a b": "deny",
            "k apply -f a.yaml --context=dev": "pass",
            "helm --kube-context dev upgrade a b": "pass",
            "HELM_KUBECONTEXT=dev helm upgrade a b": "pass",
            "kubectl --kubeconfig ~/dev.json apply -f a.yaml": "pass",
            "export KUBECONFIG=$HOME/empty.yaml:$HOME/dev.json; kubectl apply -f a.yaml": "pass",
            "KUBECONFIG=~/dev.json; kubectl apply -f a.yaml": "deny",
            "kubectl config use-context dev && helm upgrade a b": "pass",
            "kubectx dev && kubectl apply -f a.yaml": "pass",
            'kubectl --context "$(pick)" apply -f a.yaml': "ask",
            "kubectl --context dev --cluster prod-us apply -f a.yaml": "deny",
            "kubectl --context dev --cluster test apply -f a.yaml": "pass",
            "kubectl --context dev apply -s prod.example.com:6443 -f a.yaml": "deny",
            "kubectl --server https://10.0.0.1 apply -f a.yaml": "deny",  # with production's credentials
            "helm --kube-context dev --kube-apiserver prod.example.com upgrade a b": "deny",
        },
    )
    monkeypatch.setenv("KUBECONFIG", str(dirty.home / "dev.json"))
    verdicts(
        dirty,
        {"kubectl apply -f a.yaml": "pass", "kubectl config use-context prod; kubectl apply -f a": "deny"},
    )


def test_the_terraform_workspace(dirty):
    deny(argv='["terraform", "apply"]', target='["prod"]')
    dirty.write("infra/.terraform/environment", "prod")
    verdicts(
        dirty,
        {
            "terraform apply": "pass",
            "cd infra && terraform apply": "deny",
            "tofu -chdir=infra apply": "deny",
            "TF_WORKSPACE=dev terraform -chdir=infra apply": "pass",
            "terraform workspace select -or-create prod && terraform apply": "deny",
            "terraform workspace new dev && cd infra && terraform apply": "deny",
        },
    )


def test_cloud_accounts_and_the_docker_context(dirty, monkeypatch):
    deny(argv='[["aws", "gcloud", "az", "docker"], "**", "list"]', target='["*prod"]')
    write(dirty.home / ".config/gcloud/active_config", "work")
    write(
        dirty.home / ".config/gcloud/configurations/config_work", "[core]\naccount = a\nproject = shop-prod\n"
    )
    write(dirty.home / ".config/gcloud/configurations/config_play", "[core]\nproject = play\n")
    entry = '{"id": "1", "name": "%s", "user": {"name": "u"}, "isDefault": %s}'
    subscriptions = f"{entry % ('dev', 'false')}, {entry % ('prod', 'true')}"
    write(dirty.home / ".azure/azureProfile.json", f'\ufeff{{"subscriptions": [{subscriptions}]}}')
    write(dirty.home / ".docker/config.json", '{\n\t"currentContext": "prod"\n}')
    verdicts(
        dirty,
        {
            "aws configure list": "pass",
            "aws --profile prod configure list": "deny",
            "export AWS_PROFILE=prod; aws configure list": "deny",
            "gcloud run list": "deny",
            "gcloud --configuration play run list": "pass",
            "gcloud config set project play && gcloud run list": "pass",
            "gcloud config configurations activate play && gcloud run list": "pass",
            "az vm list": "deny",
            "az account set --subscription dev && az vm list": "pass",
            "docker image list": "deny",
            "docker -c default image list": "pass",
            "docker context use default && docker image list": "pass",
        },
    )
    monkeypatch.setenv("AWS_PROFILE", "prod")
    verdicts(dirty, {"aws configure list": "deny", "unset AWS_PROFILE; aws configure list": "pass"})


def test_a_user_declares_how_a_program_finds_its_target(dirty):
    write_policy(
        Path.home(),
        """
        [program.shipit]
        target = ["--stage", "$STAGE", "<.stage", "dev"]

        [command.live]
        argv = ["shipit"]
        target = "live"
        """,
    )
    verdicts(dirty, {"shipit": "pass", "shipit --stage live": "ask", "echo live > .stage && shipit": "ask"})


def test_branch(clean):
    deny(argv='["npm", "version"]', branch='["main", "release/*"]')
    verdicts(
        clean,
        {
            "npm version patch": "deny",
            "git switch feature/wip && npm version patch": "pass",
            "git checkout -b release/2 && npm version patch": "deny",
            "cd ~/Documents && npm version patch": "pass",
            'cd "$(pick)" && npm version patch': "ask",
        },
    )


@pytest.mark.parametrize(
    "glob", ["infra/prod", "infra/prod/**", "./infra/pr*", "**/prod", "~/project/infra/prod"]
)
def test_cwd(dirty, glob):
    deny(argv='["make"]', cwd=f'["{glob}"]')
    dirty.write("infra/prod/eu/main.tf")
    verdicts(
        dirty,
        {
            "make": "pass",
            "cd infra && make": "pass",
            "cd infra/prod && make": "deny",
            "make -C infra/prod/eu": "deny",
        },
    )


def test_the_nearest_lock_file_names_the_package_manager(dirty):
    write_policy(Path.home(), 'enable = ["package-manager"]')
    assert dirty.verdict("npm install") == "pass"
    dirty.write("pnpm-lock.yaml")
    dirty.write("legacy/package-lock.json")
    verdicts(
        dirty,
        {
            "npm install": "deny",
            "yarn": "deny",
            "cd src && npm i left-pad": "deny",
            "pnpm add left-pad": "pass",
            "npm install -g serve": "pass",
            "npm test": "pass",
            "cd legacy && npm ci": "pass",
            "cd legacy && pnpm install": "deny",
            "cd ~/Documents && npm install": "pass",
        },
    )
    assert "pnpm install" in dirty.message("npm install")


def test_generated_files_are_left_to_their_tools(clean):
    write_policy(Path.home(), 'enable = ["generated-files"]')
    for name in ("uv.lock", "api/orders.pb.go"):
        assert (
            clean.tool("Edit", file_path=str(clean.write(name)), old_string="a", new_string="b").verdict
            == "deny"
        )
    verdicts(clean, {"sed -i s/1/2/ uv.lock": "deny", "uv lock": "pass", "cat uv.lock": "pass"})


def test_laravels_testing_environment_needs_its_file(dirty):
    commands = ["php artisan migrate:fresh --env=testing", "APP_ENV=testing php artisan db:wipe"]
    dirty.write(".env.test")
    verdicts(dirty, {**dict.fromkeys(commands, "ask"), "php artisan db:wipe --env=test": "pass"})
    dirty.write(".env.testing")
    verdicts(dirty, dict.fromkeys(commands, "pass"))
    dirty.write(".env", "APP_ENV=local\n")
    assert "migrations/laravel" in dirty.rules(f"cp .env .env.testing && {commands[0]}")


@pytest.mark.parametrize(
    ("testing", "verdict"),
    [
        ("DB_CONNECTION=mysql\nDB_HOST=localhost\nDB_DATABASE='shop'\n", "ask"),
        ("# DB_DATABASE=shop_test\nDB_DATABASE=shop\n", "ask"),
        ("DB_CONNECTION=mysql\nDB_DATABASE=shop_test\n", "pass"),
        ("DB_HOST=test-db\nDB_DATABASE=shop\n", "pass"),
        ("DB_CONNECTION=sqlite\n", "pass"),
    ],
)
def test_laravels_testing_environment_needs_its_own_database(dirty, testing, verdict):
    dirty.write("api/.env", "DB_CONNECTION=mysql\nDB_HOST=127.0.0.1\nDB_DATABASE=shop\n")
    dirty.write("api/.env.testing", testing)
    sail = "cd api && vendor/bin/sail artisan migrate:fresh --env=testing"
    verdicts(dirty, {"php api/artisan --env testing db:wipe": verdict, sail: verdict})
    dirty.write("api/bootstrap/cache/config.php")
    verdicts(dirty, {sail: "ask"})


def test_the_branch_follows_the_steps_of_the_line(clean):
    deny(argv='["git", "push"]', target='["main"]')
    verdicts(
        clean,
        {
            "git checkout -b fix\ngit commit -am x\ngit push -u origin HEAD": "pass",
            "git checkout -b feature; git push": "deny",  # git refuses, for there is feature/wip.
            'git switch -c "fix/$(date +%s)" && git push -u origin HEAD': "pass",
            'git push origin "ma$REST"': "ask",
            "git branch -m fix && git push -u origin HEAD": "pass",
            "git branch -m feature/wip fix && git push": "deny",
            "git --git-dir ../other/.git push": "ask",
        },
    )
    clean.git("switch", "feature/wip")
    verdicts(
        clean, dict.fromkeys(["git branch -M main && git push", "git rebase @ main && git push"], "deny")
    )


def test_a_branch_from_another_start_is_made_unless_git_would_refuse(clean):
    deny(argv='["git", "push"]', target='["main"]')
    clean.git("remote", "add", "origin", "../remote.git")
    clean.git("update-ref", "refs/remotes/origin/main", "HEAD")
    clean.write("README.md", "newer\n")
    clean.git("commit", "--all", "--message", "Newer")
    clean.write("src/app.py", "an edit that is not in the way\n")
    start = "git checkout -b fix origin/main"
    verdicts(
        clean,
        {
            f"{start}; git push": "pass",
            "git checkout -b fix origin/missing; git push": "deny",
            f"{start} && git -c push.default=upstream push": "deny",
            f"{start} --no-track && git -c push.default=upstream push": "pass",
        },
    )
    clean.write("README.md", "an edit that is\n")
    assert clean.verdict(f"{start}; git push") == "deny"


@pytest.mark.parametrize(
    ("setting", "verdict"),
    [
        ("eval \"$(sed -n 's/^AWS/export &/p' stage.env)\"", "deny"),
        ("export $(grep -v '^#' stage.env | xargs)", "deny"),
        ("set -a; source <(cat stage.env | grep PROFILE)", "deny"),
        ("export $(grep REGION stage.env)", "pass"),
    ],
)
def test_variables_from_a_filtered_file(dirty, setting, verdict):
    deny(argv='["aws"]', target='["prod"]')
    dirty.write("stage.env", "# The stage\nAWS_PROFILE=prod\nAWS_REGION=eu-west-1\n")
    assert dirty.verdict(f"{setting}; aws s3 ls") == verdict


def test_the_value_of_an_option_is_no_branch_to_rebase(clean):
    deny(argv='["git", "push"]', target='["main"]')
    clean.git("switch", "feature/wip")
    assert clean.verdict("git rebase -X theirs main && git push") == "pass"


def test_a_rule_on_an_alias_sees_the_target(dirty):
    deny(argv='["tofu", "apply"]', target='["prod"]')
    dirty.write("infra/.terraform/environment", "prod")
    verdicts(dirty, {"tofu -chdir=infra apply": "deny", "tofu apply": "pass"})


def test_unless_must_cover_every_target(clean):
    deny(argv='["git", "push"]', unless='{ target = ["agent/*"] }')
    push = "git push origin agent/a"
    verdicts(clean, {push: "pass", f"{push} main": "deny", f'{push} "$OTHER"': "ask"})


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ('# "current-context": dev\ncurrent-context:   Shop Production # mine\n', "deny"),
        ("\ufeff'current-context': 'Shop Production'\r\n", "deny"),
        ("{apiVersion: v1, current-context: Shop Production}", "deny"),
        ('{\n  "current-context" : "Shop Production",\n  "kind": "Config"\n}', "deny"),
        ("  kind: Config\n  current-context: >-\n    Shop Production\n", "deny"),
        ("current-context: Shop\n", "pass"),
        ("current-context:\nkind: Config\n", "ask"),
        ("current-context: null\n", "ask"),
    ],
)
def test_a_kubeconfig_as_people_save_it(dirty, text, verdict):
    deny(argv='["kubectl"]', target='["Shop Production"]')
    write(dirty.home / ".kube/config", text)
    assert dirty.verdict("kubectl apply -f a") == verdict


def test_wrappers_and_other_programs_change_the_kube_context(dirty, monkeypatch):
    deny(argv='["kubectl", "apply"]', target='["prod"]')
    write(dirty.home / ".kube/config", "current-context: prod")
    write(dirty.home / "dev", "current-context: dev")
    verdicts(
        dirty,
        {
            "sudo kubectl apply": "deny",
            "kubectl config use-context dev || kubectl apply": "deny",
            "kubectx -d dev && kubectl apply": "deny",
        },
    )
    monkeypatch.setenv("KUBECONFIG", str(dirty.home / "dev"))
    verdicts(
        dirty,
        {
            "env -u KUBECONFIG kubectl apply": "deny",
            "env -i sh -c 'kubectl apply'": "deny",
            "env -i KUBECONFIG=$KUBECONFIG kubectl apply": "pass",
            "sudo -u deployer kubectl apply": "ask",
            "sudo -E kubectl apply": "pass",
            "sudo kubectl --context dev apply": "pass",
            "az aks get-credentials -g shop -n prod && kubectl apply": "deny",
            "aws eks update-kubeconfig --name shop && kubectl apply": "ask",
            "aws eks update-kubeconfig --name shop --kubeconfig /tmp/other && kubectl apply": "pass",
            "gcloud container clusters get-credentials shop && kubectl apply": "ask",
        },
    )


def test_the_aws_profile_and_dockers_other_uses_of_an_option(dirty, monkeypatch):
    deny(argv='[["aws", "docker"]]', target='["prod"]')
    write(dirty.home / ".docker/config.json", '{"currentContext": "prod"}')
    monkeypatch.setenv("AWS_PROFILE", "dev")
    verdicts(
        dirty,
        {
            "aws-vault exec prod -- aws s3 ls": "deny",
            "AWS_PROFILE=prod aws-vault exec dev -- aws s3 ls": "pass",
            "AWS_DEFAULT_PROFILE=prod aws s3 ls": "pass",
            "docker stack deploy -c stack.yml shop": "deny",
            "docker -c dev stack deploy -c prod shop": "pass",
        },
    )


def test_a_folder_that_cannot_be_seen_asks_only_if_the_project_has_the_file(dirty):
    write_policy(Path.home(), 'enable = ["package-manager"]')
    commands = ['cd "$(pick)" && npm install', "docker compose exec web npm install"]
    verdicts(dirty, dict.fromkeys(commands, "pass"))
    dirty.write("pnpm-lock.yaml")
    verdicts(dirty, dict.fromkeys(commands, "ask"))


def test_a_generator_and_git_may_write_a_generated_file(clean):
    write_policy(Path.home(), 'enable = ["generated-files"]')
    clean.write("generated/api.ts")
    clean.git("add", "--all")
    clean.git("commit", "--message", "Generate")
    passing = ["npx make-types > generated/api.ts", "git checkout HEAD~ -- generated", "chmod -R u+w ."]
    stopped = ['echo "$(make-types)" > generated/api.ts', "sed s/a/b/ README.md > generated/api.ts"]
    verdicts(clean, {**dict.fromkeys(passing, "pass"), **dict.fromkeys(stopped, "deny")})


def test_making_a_folder_that_is_there_changes_nothing(clean):
    write_policy(Path.home(), 'path.applied = { patterns = ["db/migrations/**"], existing = true }')
    clean.write("db/migrations/2024/1.sql")
    assert clean.verdict("mkdir -p db/migrations/2024 && touch db/migrations/2024/2.sql") == "pass"


def test_a_commit_on_a_protected_branch_goes_ahead_with_a_warning(clean):
    write_policy(Path.home(), 'enable = ["protected-branches"]')
    verdicts(clean, {"git commit -am x": "warn", "git commit -am x && git push": "deny"})
