import streamlit as st

from core.ui import instructor, open_page
from exercises import LESSONS

course = open_page(LESSONS)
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
        instructor.reteach(book)
    with student:
        instructor.one_student(book)
    with export:
        instructor.downloads(book)
    with key:
        instructor.answer_key(course)
else:
    st.container(key="key-heading").header("Answer key", anchor=False)
    instructor.answer_key(course)
