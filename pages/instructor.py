import streamlit as st

from core.ui import instructor, open_page
from exercises import LESSONS

course = open_page(LESSONS)
key_open = instructor.key_is_open()
instructor.load_styles()

with st.container(key="collect"):
    st.title("Instructor", anchor=False)
    st.markdown(
        "Students download a hand-in from **My progress**. Add them here, and every answer is marked again. "
        "The files stay in the server's memory, for this tab alone, until you close it."
    )
    book = instructor.collect(course)
    if book:
        instructor.overview(book)

if book and book.grades:
    grades, reteach, student, export, key = st.tabs(
        ["Grades", "What to reteach", "One student", "Export", "Answer key"]
    )
    with grades:
        instructor.grades(book)
    with reteach:
        instructor.reteach(book, key_open)
    with student:
        instructor.one_student(book, key_open)
    with export:
        instructor.downloads(book, key_open)
else:
    key = st.container()
    key.container(key="key-heading").header("Answer key", anchor=False)
with key:
    instructor.answer_key(course)
