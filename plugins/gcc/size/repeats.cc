// Sorting the positions by the tokens that follow them puts the occurrences of every sequence next
// to each other, as in a suffix array. The sequences are then taken greedily, by their saving.
#include "plugins/gcc/size/repeats.h"

#include "fibonacci_heap.h"

namespace
{

enum { LONGEST_SEQUENCE = 48 };

class repeat_search
{
  public:
    repeat_search(const vec<token> &of_function, outlining_costs of_target)
        : tokens(of_function), costs(of_target)
    {
        for (unsigned position = 0; position < tokens.length(); position++)
            order.safe_push(position);
        taken.safe_grow_cleared(tokens.length());
        refine(0, order.length(), 0);
    }

    // Taking a sequence can only lower the savings of others. So a candidate is the best one if its
    // saving is still what it was when it was queued.
    void choose(vec<occurrence> *chosen)
    {
        fibonacci_heap<int, candidate> queue(INT_MIN);
        for (candidate &it : candidates)
            queue.insert(-saving_of(it), &it);
        while (!queue.empty()) {
            const int queued = -queue.min_key();
            candidate *const best = queue.extract_min();
            const int saving = saving_of(*best);
            if (saving == queued)
                take(*best, chosen);
            else if (saving > 0)
                queue.insert(-saving, best);
        }
    }

  private:
    // Its occurrences, which may overlap, are those of `starts` from `begin` to before `end`.
    struct candidate {
        unsigned begin, end, length;
        int bytes;
    };

    struct sorting {
        const vec<token> &tokens;
        unsigned offset;
    };

    static int compare_positions(const void *one, const void *other, void *data)
    {
        const sorting &by = *static_cast<const sorting *>(data);
        const unsigned a = *static_cast<const unsigned *>(one);
        const unsigned b = *static_cast<const unsigned *>(other);
        const int of_kinds = int(by.tokens[a + by.offset].kind - by.tokens[b + by.offset].kind);
        return of_kinds ? of_kinds : int(a - b);
    }

    // The positions in this range of `order` agree in their first `length` tokens.
    // NOLINTNEXTLINE(misc-no-recursion): no deeper than LONGEST_SEQUENCE
    void refine(unsigned begin, unsigned end, unsigned length)
    {
        sorting by = {tokens, length};
        gcc_sort_r(&order[begin], end - begin, sizeof(unsigned), compare_positions, &by);
        for (unsigned next = begin; begin < end; begin = next) {
            const token &last = tokens[order[begin] + length];
            while (next < end && tokens[order[next] + length].kind == last.kind)
                next++;
            if (next - begin < 2)
                continue;
            add_candidate(begin, next, length + 1);
            if (!last.is_call && length + 1 < LONGEST_SEQUENCE)
                refine(begin, next, length + 1);
        }
    }

    void add_candidate(unsigned begin, unsigned end, unsigned length)
    {
        const token *const sequence = &tokens[order[begin]];
        candidate it = {starts.length(), 0, length, 0};
        for (unsigned i = 0; i < length; i++)
            it.bytes += sequence[i].bytes;
        const bool suits_loops = sequence[length - 1].is_call || !costs.adds_no_call_to_loops;
        for (unsigned i = begin; i < end; i++)
            if (suits_loops || !tokens[order[i]].is_in_loop)
                starts.safe_push(order[i]);
        it.end = starts.length();
        if (it.end - it.begin > 1 && saving_of(it) > 0)
            candidates.safe_push(it);
        else
            starts.truncate(it.begin);
    }

    // Visits the start of each occurrence that overlaps neither an earlier one nor what is taken.
    template <typename Visit> void for_each_free(const candidate &it, Visit visit) const
    {
        unsigned free_from = 0;
        for (unsigned i = it.begin; i < it.end; i++) {
            const unsigned start = starts[i];
            bool is_free = start >= free_from;
            for (unsigned at = start; is_free && at < start + it.length; at++)
                is_free = !taken[at];
            if (is_free) {
                free_from = start + it.length;
                visit(start);
            }
        }
    }

    int saving_of(const candidate &it) const
    {
        const token &last = tokens[starts[it.begin] + it.length - 1];
        int saving = -it.bytes - (last.is_call ? 0 : costs.return_bytes);
        for_each_free(it, [&](unsigned) { saving += it.bytes - costs.call_bytes; });
        return saving;
    }

    void take(const candidate &it, vec<occurrence> *chosen)
    {
        const unsigned first = chosen->length();
        for_each_free(it, [&](unsigned start) {
            const bool is_first = chosen->length() == first;
            chosen->safe_push({is_first ? start : (*chosen)[first].start, start, it.length});
            for (unsigned at = start; at < start + it.length; at++)
                taken[at] = true;
        });
    }

    const vec<token> &tokens;
    const outlining_costs costs;
    auto_vec<unsigned> order, starts;
    auto_vec<candidate> candidates;
    auto_vec<bool> taken;
};

} // namespace

void repeats_choose(const vec<token> &tokens, outlining_costs costs, vec<occurrence> *chosen)
{
    repeat_search(tokens, costs).choose(chosen);
}
