"""Controls that lead to something else, such as menus, pages, sections and sign-ins."""
