def test_only_new_points_can_give_the_textbooks_error_for_the_wiggliest_spline(lesson):
    for seed in range(1, 5):
        tested = lesson("book/reference/numbers-dont-match", seed).tested
        assert tested["fixed"].max() < 1.54
        assert abs(tested["fresh"].min() - 1.54) < 0.1
