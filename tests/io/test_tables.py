import csv
import io

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pmviz.errors import InputError
from pmviz.io.tables import Question, ReadOptions, csv_bytes, read_table, select

CLEAN = "length,mass,kind\n39.1,3750.5,a\n-0.5,13800,b\n40.325,3250,a\n"
POINTS = [[39.1, 3750.5], [-0.5, 13800], [40.325, 3250]]
BODY = CLEAN.partition("\n")[2]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(content, columns=None, label=None, **options):
    content = content.encode() if isinstance(content, str) else content
    return select(read_table(content, "mine.csv", ReadOptions(**options)), columns, label)


def notes(selection):
    return " ".join(map(str, selection.notes))


SAME_TABLE = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("3750", "3.750").replace("13800", "13.800"),
    "thousands commas": CLEAN.replace("13800", '"13,800"'),
    "aligned with spaces": "  " + CLEAN.replace(",", "   ").replace("\n", " \n "),
    "spaces and decimal commas": EUROPEAN.replace(";", " "),
    "Chinese commas": CLEAN.replace(",", "，"),
    "padded": CLEAN.replace(",", " , "),
    "quoted": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "old Mac": CLEAN.replace("\n", "\r"),
    "title": "Birds of 2024, by island\n\n" + CLEAN,
    "padded title": "Birds,,\nRows,3,\n,,\n" + CLEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "units": "length,mass,kind\n(mm),g,\n" + BODY,
    "groups": "Body,,Other\n" + CLEAN,
    "comment header": "# length mass kind\n" + BODY.replace(",", " "),
    "empty rows": CLEAN.replace("\n", "\n\n  \n,,\n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "totals": CLEAN + "78.925,20800.5,Total\nSource: field notes\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "Markdown": "|length|mass|kind|\n|---|---|---|\n|"
    + BODY.replace(",", "|").replace("\n", "|\n|"),
    "typography": CLEAN.replace("-", "−").replace("39.1", "３９．１"),
    "letter case": CLEAN.replace("length,mass", "Length ,MASS"),
    "row names from R": 'length mass kind\n"1" 39.1 3750.5 a\n"2" -0.5 13800 b\n"3" 40.325 3250 a',
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(text):
    chosen = read(text, label="kind")
    assert chosen.points.tolist() == POINTS
    assert [name.lower() for name in chosen.columns] == ["length", "mass"]
    assert (chosen.labels.tolist(), chosen.class_names) == ([0, 1, 0], ("a", "b"))
    assert chosen.left_out == 0


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *[("长度,宽度", name) for name in ("gbk", "utf-8", "utf-8-sig", "utf-16", "utf-16-le")],
        ("x,类", "gbk"),
        ("µm,°C", "utf-8"),
        ("µm,°C", "cp1252"),
        ("Größe,Länge", "cp1252"),
    ],
)
def test_a_few_letters_above_many_digits_show_the_encoding(names, encoding):
    text = names + "\r\n" + "".join(f"{i * 1.37:.2f},{i * 7 % 13}\r\n" for i in range(300))
    assert read(text.encode(encoding)).columns == tuple(names.split(","))


@pytest.mark.parametrize("labels", [("女", "男"), ("否", "是"), ("坏瓜", "好瓜")])
def test_a_few_chinese_labels_repeated_in_gbk(labels):
    text = "x,label\n" + f"1.5,{labels[0]}\n2.5,{labels[1]}\n" * 75
    assert read(text.encode("gbk"), label="label").class_names == labels


@pytest.mark.parametrize("labels", [("café", "thé"), ("Adélie", "Gentoo"), ("groß", "klein")])
def test_a_few_western_labels_repeated_in_a_windows_code_page(labels):
    text = "x;label\n" + f"1,5;{labels[0]}\n2,5;{labels[1]}\n" * 75
    assert read(text.encode("cp1252"), label="label").class_names == labels


def test_labels_far_down_a_long_file_keep_their_letters():
    text = "x,kind\n" + "1.5,a\n" * 60_000 + "2.5,企鹅\n"
    assert read(text.encode(), label="kind").class_names == ("a", "企鹅")


def test_a_long_column_of_names_is_no_label_and_disturbs_nothing():
    text = "name;x;c\n" + "".join(f"n{i};{i},5;a, b\n" for i in range(30_000))
    chosen = read(text, label="c")
    assert np.array_equal(chosen.points[:, 0], np.arange(30_000) + 0.5)
    assert chosen.class_names == ("a, b",)
    with pytest.raises(InputError, match="different values"):
        read(text, label="name")


def test_no_header():
    chosen = read(BODY, label="x3")
    assert (chosen.points.tolist(), chosen.columns) == (POINTS, ("x1", "x2"))
    assert read("1\n2.5\n").points.tolist() == [[1], [2.5]]
    assert read("0,0\n1,0\n0,1\n1,1").points.shape == (4, 2)
    assert read("3 4").points.tolist() == [[3, 4]]


@pytest.mark.parametrize(
    "text",
    [
        "(0,1) (2.5,-3)",
        "[[0, 1],\n [2.5, -3]]",
        "x1 = (0, 1), x2 = (2.5, −3).",
        "A（0，1）、B（2.5，-3）",
    ],
)
def test_points_pasted_from_an_exercise(text):
    assert read(text).points.tolist() == [[0, 1], [2.5, -3]]


def test_a_header_settles_what_looks_like_another_layout():
    assert read("x,y\n1 000,2\n2 000,3").points.tolist() == [[1000, 2], [2000, 3]]
    details = "Exported,2024-01-02\nRows,3\n\nkind,mass\na,1\nb,2\nc,4"
    assert read(details).points.tolist() == [[1], [2], [4]]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Class,a,b\n1,2,x\n2,3,x\n1,4,y", "Class"),
        ("name,kind,a\np,x,1\nq,x,2\nr,y,3", "kind"),
        ("1.5,2,0\n2.5,3,0\n3.5,4,1\n4.5,5,1", "x3"),
        ("1.5,2,7\n2.5,3,8\n3.5,4,9\n4.5,5,1", None),
    ],
)
def test_the_likely_label(text, label):
    assert read_table(text.encode(), "mine.csv").likely_label() == label


def test_rows_are_left_out_for_the_chosen_columns_only():
    text = "a,b,c\n1,,x\n2,NA,y\n3,4,\n#DIV/0!,5,x\n6,7\n8,inf,x\n"
    assert read(text, ["a"]).points.ravel().tolist() == [1, 2, 3, 6, 8]
    both = read(text)
    assert (both.rows.tolist(), both.left_out) == ([2, 4], 4)
    assert "missing values: 4" in notes(both)
    assert read(text, ["a"], "c").points.ravel().tolist() == [1, 2, 8]


@pytest.mark.parametrize("name", ["id", "Sample ID", "学号", "", "Unnamed: 0", "patient"])
def test_an_id_column_is_left_out_and_said_so(name):
    text = f"{name},a,b\n" + "".join(f"{i},{i % 3}.5,{i % 4}\n" for i in range(1, 13))
    assert read(text).columns == ("a", "b")
    assert "as an ID" in notes(read(text))


def test_dates_saved_as_day_numbers_are_left_out():
    assert read("date,a\n45293,1\n45293,2").columns == ("a",)


def test_a_column_that_counts_may_be_data():
    assert read("x,y,z\n" + "".join(f"{i},{i % 3}.5,2\n" for i in range(12))).points.shape[1] == 3
    assert read("".join(f"{i},{2 * i}\n" for i in range(12))).points.shape == (12, 2)


def test_a_slip_in_the_spelling_of_a_label_is_mended_and_said_so():
    chosen = read("x,c\n1,Gentoo\n2,gentoo \n3,Gentoo\n4,A\n5,a\n6,-\n7,2.0\n", label="c")
    assert chosen.class_names == ("2", "-", "A", "a", "Gentoo")
    assert "“gentoo” as “Gentoo”" in notes(chosen)


QUESTIONS = {
    "a\tb\n1,250\t3\n2,500\t4\n": ("decimal", [[1250, 3], [1.25, 3]]),
    "a;b\n1.250;3\n2.500;4\n": ("decimal", [[1.25, 3], [1250, 3]]),
    "height\n1,5\n2,25\n": ("separator", [[1.5], [1, 5]]),
    "0,1\n.5,.25\n.1,.2\n.3,.4\n": ("header", [[0.5, 0.25], [0, 1]]),
    "x,y\n1,5,2,5\n3,5,4,5\n": ("header", [[1, 5, 2, 5]]),
    "x\n1,234.5\n2,345.5\n": ("separator", [[1234.5], [1, 234.5]]),
    "a,b\n4,5\n6,7\n7;8\n": ("missing", [[4, 5]]),
    "a,b\nabout 3,1\n4,5\n6,7\n": ("missing", [[4, 5]]),
}


@pytest.mark.parametrize("text", QUESTIONS)
def test_an_ambiguous_file_gets_a_question_whose_answers_settle_it(text):
    key, first_rows = QUESTIONS[text]
    with pytest.raises(Question, match=f"{key} = ") as question:
        read(text)
    assert [
        read(text, **keys).points[0].tolist() for _, keys in question.value.answers
    ] == first_rows


@pytest.mark.parametrize(
    ("content", "columns", "cause"),
    [
        ("", None, "empty"),
        ("a,b\n", None, "no rows below"),
        ("a,b\nc,d\n", None, "no column of numbers"),
        pytest.param("1," * 10**6, None, "line is longer", id="one endless line"),
        (CLEAN, ["kind"], "text has no mean"),
        (CLEAN, ["width"], "Choose from: length, mass, kind"),
        (CLEAN, ["mass", "MASS"], "twice"),
        (CLEAN + "1,2,a,9\n" + BODY, None, "Line 5 has 4 cells"),
        (CLEAN + '1,2,"a\n' + BODY, None, "Line 5 has a quotation mark"),
        ("a,b\n1,\n,2\n", None, "Every row misses"),
        ("1," * 2000 + "1", None, "too large"),
        (b"PK\x03\x04 broken", None, "damaged"),
    ],
)
def test_a_refusal_names_its_cause(content, columns, cause):
    with pytest.raises(InputError, match=cause):
        read(content, columns)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, value in cells.items():
            sheet[place] = value
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def test_a_workbook_opens_on_its_first_sheet_with_numbers():
    content = workbook(
        about={"A1": "Read me"},
        birds={"B2": "Birds", "B4": "长度", "C4": "b", "B5": 1.234, "C5": "2,5", "B6": 3, "C6": 4},
        other={"A1": 7, "A2": 8},
    )
    chosen = read(content)
    assert (chosen.columns, chosen.points.tolist()) == (("长度", "b"), [[1.234, 2.5], [3, 4]])
    assert "“birds”, one of 3" in notes(chosen)
    assert read(content, sheet="Other").points.tolist() == [[7], [8]]


def test_a_workbook_with_one_far_cell_is_refused_before_it_fills_the_memory():
    with pytest.raises(InputError, match="too large"):
        read(workbook(far={"A1": 1, "XFD1048576": 2}))


def test_quick_and_careful_chunks_join_up():
    points = np.random.default_rng(0).normal(size=(20_000, 2))
    lines = [f'{x!r},{y!r},"a, {i % 2}"' for i, (x, y) in enumerate(points.tolist())]
    lines[9000] += "\n\n,1,b"
    lines[19_000] = lines[19_000].replace(" ", "\n")
    chosen = read("x,y,c\n" + "\n".join(lines), label="c")
    assert np.array_equal(chosen.points, points)
    assert (chosen.left_out, chosen.labels.tolist()) == (1, [0, 1] * 10_000)


@given(
    st.lists(st.tuples(*[st.floats(-1e12, 1e12)] * 2), min_size=1, max_size=8),
    st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", "|."]),
    st.sampled_from(["", "My data\n\n"]),
)
def test_any_numbers_come_back_exactly_or_get_a_question(rows, marks, title):
    separator, decimal = marks
    lines = [separator.join(repr(x).replace(".", decimal) for x in row) for row in rows]
    text = f"{title}a{separator}b\n" + "\n".join(lines)
    try:
        chosen = read(text)
    except Question:
        chosen = read(text, decimal=decimal)
    assert chosen.points.tolist() == [list(row) for row in rows]


PIECES = [*',;\t "\n\n\n#|-.\r\0', "1", "2,5", "1.250", "id", "NA", "total", "1e999", "é", "sep="]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.binary(max_size=60))
def test_any_file_opens_or_is_refused(content):
    try:
        table = read_table(content.encode() if isinstance(content, str) else content, "any")
        chosen = select(table, None, table.likely_label())
    except InputError:
        return
    assert np.isfinite(chosen.points).all()
    assert len(chosen.points) + chosen.left_out == len(table)


def test_written_text_stays_text_and_numbers_stay_numbers():
    content = csv_bytes(["=1+1", "类别"], [[-0.1, "@x"], [np.float64(1 / 3), "-1"], [None, 'a,"b']])
    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig")))) == [
        ["'=1+1", "类别"],
        ["-0.1", "'@x"],
        [repr(1 / 3), "-1"],
        ["", 'a,"b'],
    ]


@pytest.mark.parametrize(
    "header", ["", "length width species\n", "Irises\n\nlength width species\n"]
)
@pytest.mark.parametrize("second", ["Iris virginica", "other", "Iris of the north"])
def test_labels_with_spaces_in_a_table_separated_by_spaces(header, second):
    text = header + f"5.1  3.5  Iris setosa\n6.3 3.3 {second}\n" * 3
    chosen = read(text.encode(), label="species" if header else "x3")
    assert chosen.points[:2].tolist() == [[5.1, 3.5], [6.3, 3.3]]
    assert [chosen.class_names[label] for label in chosen.labels] == ["Iris setosa", second] * 3


def test_words_with_a_name_each_stay_apart_and_spaces_get_their_own_question():
    named = b"mass species island\n" + b"3.7 Adelie Dream\n5.0 Gentoo Biscoe\n" * 3
    assert read(named, label="island").class_names == ("Biscoe", "Dream")
    with pytest.raises(Question, match="names hold spaces"):
        read(b"sepal length petal length\n" + b"5.1 3.5\n" * 4)


@pytest.mark.parametrize("header", ["", "species length width\n"])
@pytest.mark.parametrize("others", [1, 3])
def test_a_label_with_spaces_may_come_first(header, others):
    text = header + ("Iris setosa 5.1 3.5\n" + "other 6.3 3.3\n" * others) * 4
    chosen = read(text.encode(), label="species" if header else "x1")
    assert (chosen.class_names, chosen.left_out) == (("Iris setosa", "other"), 0)
    assert chosen.points[:2].tolist() == [[5.1, 3.5], [6.3, 3.3]]


@pytest.mark.parametrize(("header", "gap"), [("", 1), ("Student No,a,b\n", 3)])
def test_student_numbers_are_not_features(header, gap):
    text = header + "".join(f"{20210001 + gap * i},{i % 3}.5,{i % 5}\n" for i in range(12))
    assert read(text.encode()).points[0].tolist() == [0.5, 0]
