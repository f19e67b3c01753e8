/* The demo's reader of box files. */
#include <stdio.h>

#include "box_file.h"
#include "test.h"

static bool parse(const char *text, box_file_t *file) {
    char copy[256];
    return box_file_parse(copy, (size_t)snprintf(copy, sizeof copy, "%s", text), file);
}

TEST(files_are_read_as_people_save_them) {
    static const char *const texts[] = {
        "0 1 2 3 4 5.5\n-1 -1 -1 0 0 1e3\n",
        "0,1,2,3,4,5.5\r\n-1,-1,-1,0,0,1e3",
        "0\t1\t2\t3\t4\t5.5\r-1\t-1\t-1\t0\t0\t1E+03\r",
        "\357\273\2770, 1, 2, 3, 4, 5.5,\n\n  \n,,,,,\n  -1 , -1 , -1 , 0 , 0 , +1000\n\n",
        "\xEF\xBB\xBFmin_x,min_y,min_z,max_x,max_y,max_z\r\n0,1,2,3,4,5.5\r\n-1,-1,-1,0,0,1e3\r\n",
        "Level 1 boxes\n\nmin x;min y;min z;max x;max y;max z\n0;1;2;3;4;5.5\n-1;-1;-1;0;0;1e3\n",
        "x1 y1 z1 x2 y2 z2\n# the floor\n0 1 2, 3 4 5.5 # and a note\n-1 -1 -1, 0 0 1e3\n",
        "\"0\",\"1\",\"2\",\"3\",\"4\",\"5.5\"\n\"-1\",\"-1\",\"-1\",\"0\",\"0\",\"1e3\"\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        box_file_t file;
        if (!parse(texts[i], &file)) fail_msg("%zu: %s", i, file.error);
        assert_true(file.count == 2 && file.dimensions == 3);
        assert_box(file.boxes[0], BOX(0, 1, 2, 3, 4, 5.5f));
        assert_box(file.boxes[1], BOX(-1, -1, -1, 0, 0, 1000));
        free(file.boxes);
    }
}

TEST(four_numbers_are_a_rectangle) {
    box_file_t file;
    assert_true(parse("X,Y,Width,Height\n1,2,3,-4\n", &file));
    assert_true(file.count == 1 && file.dimensions == 2);
    assert_box(file.boxes[0], FLAT(1, -2, 4, 2));
    free(file.boxes);
}

TEST(a_bad_file_is_refused_with_its_line_and_cause) {
    static const char *const cases[][2] = {
        {"0 0 1 1\r\n\r\n0 0 1\r\n", "line 3: 3 numbers"},
        {"0 0 1 1\n0 0 0 1 1 1\n", "line 2: 6 numbers, but the boxes before it have 4"},
        {"1 2 3 4 5 6 7\n", "line 1: 7 numbers"},
        {"0 0 1 1\nend\n", "line 2: \"end\" is not a number"},
        {"O 0 1 1\n0 0 1 1\n", "line 1: \"O\" is not a number"},
        {"1,5 2,5 3,5\n", "line 1: \"1,5\" is not a number; write decimals with a point"},
        {"1,5;2,5;3,5;4,5\n", "line 1: \"1,5\" is not a number"},
        {"\"1,5\",\"2,5\",\"3,5\"\n", "line 1: \"1,5\" is not a number"},
        {"0 0 1 1\n#N/A,0,1,1\n", "line 2: \"#N/A\" is not a number"},
        {"0,0,,1,,1\n", "line 1: a field is empty"},
        {"nan 0 1 1\n", "line 1: nan is not a number between"},
        {"0 0 1e30 1\n", "line 1: 1e30 is not a number between"},
        {"1e18 0 1e18 1\n", "line 1: the rectangle reaches beyond"},
        {"0 2 0 1 1 1\n", "line 1: min y (2) is above max y (1)"},
        {"xmin,ymin,xmax,ymax\n0,0,1,1\n", "line 1: column 3 is headed \"xmax\""},
        {"min_x max_x min_y max_y min_z max_z\n0 1 0 1 2 3\n",
         "line 1: column 2 is headed \"max_x\""},
        {"x,y,w,h\n\n", "no line has a box"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        box_file_t file;
        assert_false(parse(cases[i][0], &file));
        if (!strstr(file.error, cases[i][1]))
            fail_msg("\"%s\" lacks \"%s\"", file.error, cases[i][1]);
    }
    box_file_t file;
    char wide[] = "\xFF\xFE"
                  "1\0 \0";
    assert_false(box_file_parse(wide, sizeof wide - 1, &file));
    assert_non_null(strstr(file.error, "UTF-16"));
    assert_false(box_file_read("no/such/file", &file));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_read_as_people_save_them),
        cmocka_unit_test(four_numbers_are_a_rectangle),
        cmocka_unit_test(a_bad_file_is_refused_with_its_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
