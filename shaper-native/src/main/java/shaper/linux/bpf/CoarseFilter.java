package shaper.linux.bpf;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import shaper.core.rule.Match;

/**
 * A cheap test in the kernel that is true of every packet that one of its matches fits, and of few others. Entries are
 * counted, so adding or removing a match costs the same however many others there are. Not thread-safe.
 */
public final class CoarseFilter {
    private final MemorySegment filter;
    private final FilterTable either;
    private final FilterTable both;
    private int matchAllCount;

    CoarseFilter(MemorySegment filter, int prefixesFd, FilterId id) {
        this.filter = filter;
        either = new FilterTable(filter.asSlice(Layout.FILTER_EITHER, Layout.TABLE_BYTES), prefixesFd, 2 * id.index);
        both = new FilterTable(filter.asSlice(Layout.FILTER_BOTH, Layout.TABLE_BYTES), prefixesFd, 2 * id.index + 1);
    }

    /** All or nothing. */
    public void add(List<Match> matches) throws IOException {
        for (int i = 0; i < matches.size(); i++) {
            Match match = matches.get(i);
            try {
                tableFor(match).add(match);
            } catch (IOException e) {
                remove(matches.subList(0, i));
                throw e;
            }
            matchAllCount += match.isAll() ? 1 : 0;
        }
        publish();
    }

    /** Takes out matches that were added. */
    public void remove(List<Match> matches) {
        for (Match match : matches) {
            tableFor(match).remove(match);
            matchAllCount -= match.isAll() ? 1 : 0;
        }
        publish();
    }

    private FilterTable tableFor(Match match) {
        boolean namesService = !match.ports().isEmpty() || !match.protocols().isEmpty();
        return namesService && !match.addresses().isEmpty() ? both : either;
    }

    private void publish() {
        filter.set(JAVA_LONG, Layout.FILTER_MATCHES_ALL, Integer.signum(matchAllCount));
        either.publish();
        both.publish();
    }
}
