import io
import tarfile
import zipfile


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(content, mode):
    data, entry = io.BytesIO(), tarfile.TarInfo("logs/test.log")
    entry.size = len(content)
    with tarfile.open(fileobj=data, mode=mode) as archive:
        archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()
