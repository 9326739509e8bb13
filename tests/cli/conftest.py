import pytest

from credalsim.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        if status:
            with pytest.raises(SystemExit) as caught:
                main(arguments)
            assert caught.value.code == status
        else:
            main(arguments)
        return capsys.readouterr()

    return command
