"""For a problem's author: is it sound, and what breaks a solution?"""
