"""Removing containers. No command here is run: the calls only begin and end."""

import pytest

from support.agent import Agent

ID = "3fa9c1" + "0" * 58


@pytest.fixture
def agent(dirty, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(dirty.project))
    return Agent(dirty.project)


def test_what_may_be_the_users_asks(dirty):
    commands = [
        "docker stop web && docker rm web",
        "sudo podman container rm --force --time 5 web",
        "nerdctl rm shop-test web",
        "docker rm latest",
        "podman rm -a",
        "podman pod rm shop",
        "docker system prune -f",
        "docker container prune -f --filter until=24h",
        "docker ps -aq -f status=exited | xargs docker rm",
        "docker run -d shop; docker rm -f $(docker container ls -aq)",
        "docker rm -f $(docker ps -q --filter name=db)",
        "docker rm $(cat ids.txt)",
        "docker rm -f db && docker run -d --name db postgres:16",
        "docker rm -f web && docker run -d --name api shop",
        "docker run --rm postgres psql; docker rm -f $(docker ps -aq --filter ancestor=postgres)",
        "docker rm -f other-web-1",
        "ssh server docker rm -f web",
    ]
    assert [each for each in commands if dirty.rules(each) != {"containers/remove-container"}] == []


def test_what_the_line_makes_or_renews_passes(dirty):
    commands = [
        "docker run --name job shop make; docker cp job:/out /tmp/out; docker rm job",
        "id=$(docker create shop); docker cp $id:/out /tmp/out; docker rm $id",
        "id=$(docker run -d shop); docker ps; docker rm -f $id",
        "docker container create --name=job shop && docker container rm job",
        "docker rm -f web 2>/dev/null; docker run -d --name web -p 80:80 shop",
        "docker rm -f db; docker run -d --name db -v pgdata:/var/lib/postgresql/data postgres",
        "docker ps -aq -f name=^web$ | xargs -r docker rm -f; docker run -d --name web shop",
        "docker run -d -l suite=api shop; docker container prune -f --filter label=suite",
        "docker rm -f shop_test_1 tmp-build",
        "docker rm -f project-web-1 project_db_1",
        "docker rm --link /web/db",
        "docker rm --help",
        "docker ps -a",
        "docker compose rm -f",
    ]
    assert [each for each in commands if dirty.verdict(each) != "pass"] == []


@pytest.mark.parametrize("name", ["db", ID[:12], "$(docker ps -aq --filter ancestor=shop)"])
def test_a_container_that_the_conversation_made_is_its_own(agent, name):
    agent.end(agent.begin("docker run -d --name db shop"), stdout=ID + "\n")
    assert agent.begin(f"docker rm -f {name}").verdict == "pass"
    assert agent.begin(f"docker rm -f {name} web").verdict == "ask"
    assert Agent(agent.project).begin(f"docker rm -f {name}").verdict == "ask"


@pytest.mark.parametrize(
    ("recipe", "verdict"),
    [
        ("docker rm -f shop || true", "pass"),
        ("docker rm -f pg; docker run -d --name pg postgres; pytest; docker rm -f pg", "pass"),
        ("docker rm -f shop-db", "ask"),
        ("docker rm -f $$(docker ps -aq)", "ask"),
    ],
)
def test_a_projects_script_may_remove_what_it_names_except_a_database(dirty, recipe, verdict):
    dirty.write("Makefile", f"stop:\n\t{recipe}\n")
    assert dirty.verdict("make stop") == verdict


def test_one_that_was_made_by_a_call_that_then_failed_is_its_own(agent):
    call = agent.begin("docker run -d --name web -p 80:80 shop")
    error = f"Exit code 125\n{ID}\nlisten tcp4 0.0.0.0:80: bind: address already in use"
    agent.fire(
        "PostToolUseFailure", tool_name="Bash", tool_input=call.input, tool_use_id=call.id, error=error
    )
    assert agent.begin("docker rm web").verdict == "pass"


def test_one_that_it_only_tried_to_make_is_not(agent):
    agent.begin("docker run -d --name db postgres")
    agent.end(agent.begin("docker run -d --name db postgres"), failed=True)
    conflict = 'Conflict. The container name "/db" is already in use by container'
    agent.end(agent.begin("docker run -d --name db postgres 2>&1 | tail -3"), stdout=conflict)
    assert agent.begin("docker rm -f db").verdict == "ask"
